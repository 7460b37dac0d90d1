--
-- PostgreSQL database dump
--

\restrict Dym2oaiLaFZGX75oolfA24QufB4PulMIv8pgRMEtZfMba21MOfp2vg7xESdmY7S

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: mwe; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA mwe;


--
-- Name: vector; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;


--
-- Name: EXTENSION vector; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION vector IS 'vector data type and ivfflat and hnsw access methods';


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alembic_version; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: audiences; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.audiences (
    principal text NOT NULL,
    audience bigint NOT NULL
);


--
-- Name: embeddings_16; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.embeddings_16 (
    fact bigint NOT NULL,
    vector public.vector(16)
);
ALTER TABLE ONLY mwe.embeddings_16 ALTER COLUMN vector SET STATISTICS 0;


--
-- Name: facts; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.facts (
    seq bigint NOT NULL,
    audience bigint NOT NULL,
    status text NOT NULL,
    valid_from bigint NOT NULL,
    valid_to bigint,
    term_count integer NOT NULL,
    reversed_id text NOT NULL COLLATE pg_catalog."C",
    wiki text NOT NULL,
    page text,
    kind text NOT NULL,
    owner text NOT NULL,
    sender text NOT NULL,
    allow text NOT NULL,
    topics text NOT NULL,
    created bigint NOT NULL,
    verified bigint,
    superseded_by text,
    decay_reason text,
    external_id text,
    text text NOT NULL,
    terms text NOT NULL
);
ALTER TABLE ONLY mwe.facts ALTER COLUMN audience SET STATISTICS 0;
ALTER TABLE ONLY mwe.facts ALTER COLUMN topics SET STATISTICS 0;
ALTER TABLE ONLY mwe.facts ALTER COLUMN text SET STATISTICS 0;
ALTER TABLE ONLY mwe.facts ALTER COLUMN terms SET STATISTICS 0;


--
-- Name: journal; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.journal (
    seq bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    wiki text NOT NULL,
    fact bigint,
    other bigint,
    reason text,
    similarity double precision,
    before text
);
ALTER TABLE ONLY mwe.journal ALTER COLUMN reason SET STATISTICS 0;
ALTER TABLE ONLY mwe.journal ALTER COLUMN before SET STATISTICS 0;


--
-- Name: key_blocks; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.key_blocks (
    first bigint NOT NULL,
    entries bytea NOT NULL
);
ALTER TABLE ONLY mwe.key_blocks ALTER COLUMN entries SET STATISTICS 0;


--
-- Name: recent_keys; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.recent_keys (
    seq bigint NOT NULL,
    token bigint NOT NULL,
    entries bytea NOT NULL
);
ALTER TABLE ONLY mwe.recent_keys ALTER COLUMN entries SET STATISTICS 0;


--
-- Name: records; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.records (
    space text NOT NULL,
    key text NOT NULL,
    value text NOT NULL
);
ALTER TABLE ONLY mwe.records ALTER COLUMN value SET STATISTICS 0;


--
-- Name: vector_log; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.vector_log (
    seq bigint NOT NULL,
    token bigint NOT NULL,
    facts text NOT NULL
);


--
-- Name: vectors; Type: TABLE; Schema: mwe; Owner: -
--

CREATE TABLE mwe.vectors (
    fact bigint NOT NULL,
    vector bytea NOT NULL
);
ALTER TABLE ONLY mwe.vectors ALTER COLUMN vector SET STATISTICS 0;


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.alembic_version VALUES ('0001');


--
-- Data for Name: audiences; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.audiences VALUES ('user:ana', -882892597853848017);
INSERT INTO mwe.audiences VALUES ('group:team', -882892597853848017);
INSERT INTO mwe.audiences VALUES ('user:ben', 7292988817744681082);
INSERT INTO mwe.audiences VALUES ('user:ana', -4062181199889188907);
INSERT INTO mwe.audiences VALUES ('user:ben', -4062181199889188907);
INSERT INTO mwe.audiences VALUES ('user:ana', 3017391243844290650);
INSERT INTO mwe.audiences VALUES ('global', 3017391243844290650);
INSERT INTO mwe.audiences VALUES ('group:team', 7663374566491165062);
INSERT INTO mwe.audiences VALUES ('user:dan', 7663374566491165062);
INSERT INTO mwe.audiences VALUES ('user:ana', 1354829327020352911);
INSERT INTO mwe.audiences VALUES ('user:ben', 1354829327020352911);
INSERT INTO mwe.audiences VALUES ('user:cleo', 1354829327020352911);
INSERT INTO mwe.audiences VALUES ('user:ana', -8242106171889556550);
INSERT INTO mwe.audiences VALUES ('group:team', -6119325962048713902);
INSERT INTO mwe.audiences VALUES ('user:ben', -6119325962048713902);


--
-- Data for Name: embeddings_16; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.embeddings_16 VALUES (21, '[0,0,0,0,0,0,0,0,0,0,0.5,0.5,0,0,0.5,0.5]');
INSERT INTO mwe.embeddings_16 VALUES (22, '[0,0,0,0,0.5,0,0,0,0,0,0.5,0.5,0,0,0,0.5]');
INSERT INTO mwe.embeddings_16 VALUES (23, '[0,0,0,0,0.57735026,0,0,0.57735026,0,0,0,0,0.57735026,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (24, '[0,0,0,0,0.57735026,0,0,0.57735026,0,0,0,0,0.57735026,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (26, '[0,0,0,0,0,0,0,0,0.40824828,0,0,0,0.40824828,0,0,0.81649655]');
INSERT INTO mwe.embeddings_16 VALUES (27, '[0,0,0.40824828,0,0,0,0,0,0,0,0,0,0.40824828,0,0,0.81649655]');
INSERT INTO mwe.embeddings_16 VALUES (25, '[0,0.5,0,0,0,0,0.5,0.5,0,0.5,0,0,0,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (29, '[0,0,0.40824828,0,0.81649655,0,0,0,0,0,0,0,0,0,0,0.40824828]');
INSERT INTO mwe.embeddings_16 VALUES (1, '[0,0,0,0,0,0.40824828,0.40824828,0.40824828,0.40824828,0,0,0,0,0.40824828,0.40824828,0]');
INSERT INTO mwe.embeddings_16 VALUES (30, '[0,0,0.5,0.5,0.5,0,0,0,0,0,0,0,0,0,0,0.5]');
INSERT INTO mwe.embeddings_16 VALUES (31, '[0,0,0,0.3779645,0.3779645,0,0.3779645,0.755929,0,0,0,0,0,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (2, '[0,0.40824828,0,0.40824828,0,0,0,0.40824828,0.40824828,0.40824828,0,0,0,0,0.40824828,0]');
INSERT INTO mwe.embeddings_16 VALUES (32, '[0,0,0,0.3779645,0.3779645,0,0.3779645,0.755929,0,0,0,0,0,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (3, '[0,0,0.33333334,0,0,0,0.6666667,0.33333334,0,0.33333334,0.33333334,0,0.33333334,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (33, '[0,0,0,0,0,0.81649655,0,0.40824828,0,0,0,0.40824828,0,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (34, '[0,0,0,0,0,0.81649655,0,0,0,0,0.40824828,0,0,0.40824828,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (35, '[0,0,0,0,0,0,0.4472136,0.4472136,0,0,0.4472136,0,0,0,0.4472136,0.4472136]');
INSERT INTO mwe.embeddings_16 VALUES (4, '[0,0,0.4472136,0,0,0,0.4472136,0,0,0.4472136,0,0,0.4472136,0.4472136,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (5, '[0,0,0,0,0,0,0.3779645,0.755929,0.3779645,0,0,0,0,0.3779645,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (6, '[0,0,0,0,0.57735026,0,0.57735026,0,0,0,0,0,0,0,0,0.57735026]');
INSERT INTO mwe.embeddings_16 VALUES (7, '[0,0,0,0,0,0,0.3779645,0.3779645,0.755929,0,0,0,0,0.3779645,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (8, '[0,0,0.5,0,0,0,0.5,0.5,0,0,0,0,0.5,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (11, '[0,0,0,0,0,0.5,0.5,0.5,0.5,0,0,0,0,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (12, '[0,0,0,0,0,0.5,0.5,0,0.5,0,0,0,0,0,0,0.5]');
INSERT INTO mwe.embeddings_16 VALUES (13, '[0,0,0,0,0.57735026,0,0,0,0.57735026,0,0,0.57735026,0,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (14, '[0,0,0,0,0,0,0,0,0.70710677,0,0,0,0,0,0,0.70710677]');
INSERT INTO mwe.embeddings_16 VALUES (15, '[0,0,0.57735026,0,0,0,0.57735026,0,0,0,0,0,0,0,0.57735026,0]');
INSERT INTO mwe.embeddings_16 VALUES (16, '[0.57735026,0,0,0,0,0,0,0,0.57735026,0,0,0,0,0,0,0.57735026]');
INSERT INTO mwe.embeddings_16 VALUES (17, '[0,0,0,0,0.5,0.5,0,0,0,0,0.5,0.5,0,0,0,0]');
INSERT INTO mwe.embeddings_16 VALUES (19, '[0,0,0,0,0,0,0.40824828,0.81649655,0,0,0,0,0.40824828,0,0,0]');


--
-- Data for Name: facts; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.facts VALUES (1, -882892597853848017, 'active', 1740787213248167, NULL, 6, '45f04d33d694-e039-c067-0c3e-00f45910', 'team', 'kiln.md', 'memory', 'group:team', 'user:ana', '
group:team
', '
kiln
', 1740787213248167, NULL, NULL, NULL, NULL, 'The kiln is serviced on Fridays', 'the kiln is servic on friday');
INSERT INTO mwe.facts VALUES (2, 7292988817744681082, 'active', 1740787213359279, NULL, 6, '66d08334214e-ddea-8877-f24e-00f45910', 'team', 'inbox.md', 'memory', 'user:ben', 'user:ben', '', '', 1740787213359279, NULL, NULL, NULL, NULL, 'I see a lawyer on Monday', 'i see a lawyer on monday');
INSERT INTO mwe.facts VALUES (3, -4062181199889188907, 'active', 1740787213383135, NULL, 7, 'fb0ffba1205d-c218-7e67-744e-00f45910', 'ben', 'inbox.md', 'memory', 'user:ben', 'user:ben', '
user:ana
', '', 1740787213383135, NULL, NULL, NULL, NULL, 'The spare key is under the mat', 'the spare key is under the mat');
INSERT INTO mwe.facts VALUES (4, 3017391243844290650, 'active', 1740787213410313, NULL, 5, '19628de9b056-cce9-ec27-264e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '
global
', '', 1740787213410313, NULL, NULL, NULL, NULL, 'The shop opens at nine', 'the shop open at nine');
INSERT INTO mwe.facts VALUES (5, 7663374566491165062, 'active', 1740787213421408, NULL, 5, 'dc28f15b80b6-0698-7607-d64e-00f45910', 'team', 'inbox.md', 'memory', 'group:team', 'user:dan', '
group:team
', '', 1740787213421408, NULL, NULL, NULL, NULL, 'The door code is 1111', 'the door code is 1111');
INSERT INTO mwe.facts VALUES (6, 1354829327020352911, 'active', 1740787213427926, NULL, 3, '96b9a3c348ed-e1eb-8b67-474e-00f45910', 'studio', 'inbox.md', 'memory', 'user:ana', 'user:cleo', '
user:ben
user:cleo
', '', 1740787213427926, NULL, NULL, NULL, NULL, 'The wheel squeaks', 'the wheel squeak');
INSERT INTO mwe.facts VALUES (7, 1354829327020352911, 'active', 1740787213435093, NULL, 5, 'a319af9836e9-79b8-5967-b74e-00f45910', 'studio', 'inbox.md', 'memory', 'user:ana', 'user:ana', '
user:ben
user:cleo
', '', 1740787213435093, NULL, NULL, NULL, NULL, 'The alarm code is 4321', 'the alarm code is 4321');
INSERT INTO mwe.facts VALUES (11, -8242106171889556550, 'active', 1577836800000000, 1609372800000000, 4, '35d4726f1037-1cb8-ab27-e94e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213470469, NULL, NULL, NULL, NULL, 'The sale is on', 'the sale is on');
INSERT INTO mwe.facts VALUES (12, -8242106171889556550, 'active', 1740787213491359, 32472144000000000, 4, '7f15f56dfc39-4b4b-5457-3b4e-00f45910', 'ana', 'inbox.md', 'decision', 'user:ana', 'user:ana', '', '', 1740787213491359, NULL, NULL, NULL, NULL, 'The lease runs on', 'the leas run on');
INSERT INTO mwe.facts VALUES (16, -8242106171889556550, 'active', 1740787213574404, NULL, 3, '432b14287d39-34aa-b077-605e-00f45910', 'ana', 'rules.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213574404, NULL, NULL, NULL, NULL, 'Never fire alone', 'never fire alon');
INSERT INTO mwe.facts VALUES (17, -8242106171889556550, 'active', 1740787213585126, NULL, 10, '00f69d8fa2b4-5f4b-9467-115e-00f45910', 'ana', 'plans/stock.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213585126, NULL, NULL, NULL, NULL, 'Café 盘点库存:

- cones
- stilts', 'cafe 盘 点 库 存 盘点 点库 库存 cone stilt');
INSERT INTO mwe.facts VALUES (18, -6119325962048713902, 'skipped', 1740787213607411, NULL, 0, '45b83ac9bde3-11fb-5e07-725e-00f45910', 'team', NULL, 'memory', 'group:team', 'user:ben', '
group:team
', '', 1740787213607411, NULL, '01954f00-e3c0-760c-930e-496d33d40f54', NULL, NULL, 'the kiln is serviced on Fridays.', '');
INSERT INTO mwe.facts VALUES (19, -8242106171889556550, 'active', 1740787213648929, NULL, 4, 'bc669abba1ae-7f09-6257-355e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213648929, NULL, NULL, NULL, NULL, 'The rent is 950', 'the rent is 950');
INSERT INTO mwe.facts VALUES (8, -8242106171889556550, 'superseded', 1577836800000000, 1740787213648929, 4, '226d149bc73c-68eb-7c37-284e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213442043, NULL, '01954f00-e553-7526-90f7-ea1abba966cb', 'contradicted', NULL, 'The rent is 900', 'the rent is 900');
INSERT INTO mwe.facts VALUES (9, -8242106171889556550, 'forgotten', 1740787213446740, NULL, 0, '008cd73c171d-3c18-bf57-684e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213446740, NULL, NULL, NULL, NULL, 'Call the plumber', '');
INSERT INTO mwe.facts VALUES (15, -8242106171889556550, 'active', 1740787213533674, NULL, 3, 'c002b24ba47b-3919-5707-dd4e-00f45910', 'ana', 'inbox.md', 'work-state', 'user:ana', 'user:ana', '', '', 1740787213533674, NULL, NULL, NULL, NULL, 'Sweep the floor', 'sweep the floor');
INSERT INTO mwe.facts VALUES (13, -8242106171889556550, 'active', 1740787213506385, NULL, 3, '32b89b1df8a2-7309-e047-2c4e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213506385, NULL, NULL, NULL, NULL, 'Order white clay', 'order white clay');
INSERT INTO mwe.facts VALUES (14, -4062181199889188907, 'active', 1740787213519423, NULL, 2, 'c449965bdfed-7419-fb17-fc4e-00f45910', 'ana', 'people.md', 'person', 'user:ana', 'user:ana', '
user:ben
', '', 1740787213519423, 1740787213825226, NULL, NULL, NULL, 'Mara paints', 'mara paint');
INSERT INTO mwe.facts VALUES (10, -8242106171889556550, 'forgotten', 1740787213456214, NULL, 0, 'a1ab0cf02d77-7748-8647-094e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787213456214, NULL, NULL, 'purged', NULL, '', '');
INSERT INTO mwe.facts VALUES (20, -8242106171889556550, 'forgotten', 1740787214060495, NULL, 0, '8672672c39f3-6299-ea17-ce6e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214060495, NULL, NULL, 'purged', NULL, '', '');
INSERT INTO mwe.facts VALUES (21, -8242106171889556550, 'active', 1740787214195438, NULL, 4, 'ef66b0c090c3-d489-3e57-377e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214195438, NULL, NULL, NULL, NULL, 'Keep 5 spare shelves', 'keep 5 spare shelf');
INSERT INTO mwe.facts VALUES (22, -8242106171889556550, 'active', 1740787214207659, NULL, 4, '48522688d6e0-d869-ad67-f77e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214207659, NULL, NULL, NULL, NULL, 'Keep 6 spare shelves', 'keep 6 spare shelf');
INSERT INTO mwe.facts VALUES (23, -8242106171889556550, 'active', 1740787214227387, NULL, 3, 'f1f904c0dc49-b26a-d017-397e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214227387, NULL, NULL, NULL, NULL, 'Buy more sponges', 'buy more spong');
INSERT INTO mwe.facts VALUES (26, -8242106171889556550, 'active', 1740787214285714, NULL, 4, '5a9ffad8de74-f148-eb37-dc7e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214285714, NULL, NULL, NULL, NULL, 'Class starts at 4', 'class start at 4');
INSERT INTO mwe.facts VALUES (27, -8242106171889556550, 'active', 1740787214311361, NULL, 4, 'fd66db167bcd-241a-8847-7e7e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214311361, NULL, NULL, NULL, NULL, 'Class starts at 7', 'class start at 7');
INSERT INTO mwe.facts VALUES (24, -8242106171889556550, 'superseded', 1740787214243971, 1740787214382896, 3, '3933f7f01471-07aa-3617-4a7e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214243971, NULL, '01954f00-e793-710d-a62b-94cd0c409f1f', 'duplicate', NULL, 'Buy more sponges', 'buy more spong');
INSERT INTO mwe.facts VALUES (25, -8242106171889556550, 'active', 1740787214271422, NULL, 4, 'a11027664f5f-318b-1017-fb7e-00f45910', 'ana', 'van.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214271422, NULL, NULL, NULL, NULL, 'The van is green', 'the van is green');
INSERT INTO mwe.facts VALUES (28, -8242106171889556550, 'skipped', 1740787214491449, NULL, 0, '50e36a3b6b79-63ca-4e57-4a8e-00f45910', 'ana', 'van.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214491449, NULL, '01954f00-e7bf-7101-b813-f5f46672011a', 'page_edit', NULL, 'The van is red', '');
INSERT INTO mwe.facts VALUES (29, -882892597853848017, 'active', 1704412800000000, NULL, 4, '61642c6f35f2-b35b-7727-b19e-00f45910', 'team', 'inbox.md', 'memory', 'group:team', 'user:ana', '
group:team
', '', 1704412800000000, NULL, NULL, NULL, 'cone-a', 'Fire to cone 6', 'fire to cone 6');
INSERT INTO mwe.facts VALUES (30, -882892597853848017, 'active', 1709251200000000, NULL, 4, 'f0a2b9b145f2-b35b-7727-b19e-00f45910', 'team', 'inbox.md', 'memory', 'group:team', 'user:ana', '
group:team
', '', 1709251200000000, NULL, NULL, NULL, 'cone-b', 'Fire to cone 8', 'fire to cone 8');
INSERT INTO mwe.facts VALUES (32, -882892597853848017, 'active', 1709251200000000, NULL, 5, 'ae56b2372981-d79a-5407-c19e-00f45910', 'team', 'inbox.md', 'memory', 'group:team', 'user:ana', '
group:team
', '', 1709251200000000, NULL, NULL, NULL, 'glaze-b', 'The glaze is mixed weekly', 'the glaze is mix week');
INSERT INTO mwe.facts VALUES (31, -882892597853848017, 'superseded', 1704412800000000, 1740787214622602, 5, '6a1f515855f2-b35b-7727-b19e-00f45910', 'team', 'inbox.md', 'memory', 'group:team', 'user:ana', '
group:team
', '', 1704412800000000, NULL, '01954f00-e91c-7045-a97d-1892732b65ea', 'contradicted', 'glaze-a', 'The glaze is mixed weekly', 'the glaze is mix week');
INSERT INTO mwe.facts VALUES (33, -8242106171889556550, 'active', 1740787214682466, NULL, 4, 'b1ee67dedbfb-964a-d457-a59e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214682466, NULL, NULL, NULL, NULL, 'Crate 1 holds cones', 'crate 1 hold cone');
INSERT INTO mwe.facts VALUES (34, -8242106171889556550, 'active', 1740787214682466, NULL, 4, '395218f8ebfb-964a-d457-a59e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214682466, NULL, NULL, NULL, NULL, 'Crate 2 holds stilts', 'crate 2 hold stilt');
INSERT INTO mwe.facts VALUES (35, -8242106171889556550, 'active', 1740787214710214, NULL, 5, '5b88c7ec4adb-ed79-e807-679e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214710214, NULL, NULL, NULL, NULL, 'The fair is in May', 'the fair is in may');
INSERT INTO mwe.facts VALUES (36, -8242106171889556550, 'staged', 1740787214731077, NULL, 4, 'a2cd388dda56-71d9-dc67-b89e-00f45910', 'ana', NULL, 'memory', 'user:ana', 'user:ana', '', '', 1740787214731077, NULL, NULL, NULL, NULL, 'The boiler was replaced', 'the boiler was replac');
INSERT INTO mwe.facts VALUES (37, -8242106171889556550, 'staged', 1740787214738710, NULL, 5, 'adcad5929fa6-61c8-db47-299e-00f45910', 'ana', 'inbox.md', 'memory', 'user:ana', 'user:ana', '', '', 1740787214738710, NULL, NULL, NULL, NULL, 'The fair is in June', 'the fair is in june');


--
-- Data for Name: journal; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.journal VALUES (1, 1740787213208870, 'user:ana', 'group-changed', 'team', NULL, NULL, 'now ana, ben, dan', NULL, '{"members":[]}');
INSERT INTO mwe.journal VALUES (2, 1740787213230617, 'user:ana', 'wiki-created', 'studio', NULL, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (3, 1740787213253091, 'user:ana', 'captured', 'team', 1, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (4, 1740787213363358, 'user:ben', 'captured', 'team', 2, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (5, 1740787213386628, 'user:ben', 'captured', 'ben', 3, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (6, 1740787213412410, 'user:ana', 'captured', 'ana', 4, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (7, 1740787213422564, 'user:dan', 'captured', 'team', 5, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (8, 1740787213428928, 'user:cleo', 'captured', 'studio', 6, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (9, 1740787213435979, 'user:ana', 'captured', 'studio', 7, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (10, 1740787213440091, 'user:ana', 'group-changed', 'team', NULL, NULL, 'now ana, ben', NULL, '{"members":["ana","ben","dan"]}');
INSERT INTO mwe.journal VALUES (11, 1740787213441272, 'user:ana', 'wiki-shared', 'studio', NULL, NULL, 'now with user:ben', NULL, '{"shared_with":["user:ben","user:cleo"]}');
INSERT INTO mwe.journal VALUES (12, 1740787213442936, 'user:ana', 'captured', 'ana', 8, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (13, 1740787213447396, 'user:ana', 'captured', 'ana', 9, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (15, 1740787213471485, 'user:ana', 'captured', 'ana', 11, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (16, 1740787213492527, 'user:ana', 'captured', 'ana', 12, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (17, 1740787213508462, 'user:ana', 'captured', 'ana', 13, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (18, 1740787213520800, 'user:ana', 'captured', 'ana', 14, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (19, 1740787213560178, 'user:ana', 'captured', 'ana', 15, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (20, 1740787213575633, 'user:ana', 'captured', 'ana', 16, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (21, 1740787213587641, 'user:ana', 'captured', 'ana', 17, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (22, 1740787213608815, 'user:ben', 'skipped', 'team', 18, 1, 'the same words', 0.9629629629629629, NULL);
INSERT INTO mwe.journal VALUES (23, 1740787213648929, 'user:ana', 'captured', 'ana', 19, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (24, 1740787213648929, 'user:ana', 'superseded', 'ana', 8, 19, 'a new lease', NULL, '{"status":"active","superseded_by":null,"valid_to":null,"decay_reason":null}');
INSERT INTO mwe.journal VALUES (25, 1740787213698914, 'user:ana', 'forgotten', 'ana', 9, NULL, 'done', NULL, '{"status":"active"}');
INSERT INTO mwe.journal VALUES (26, 1740787213698914, 'user:ana', 'forgotten', 'ana', 15, NULL, 'done', NULL, '{"status":"active"}');
INSERT INTO mwe.journal VALUES (27, 1740787213712368, 'user:ana', 'restored', 'ana', 15, NULL, NULL, NULL, '{"status":"forgotten","superseded_by":null}');
INSERT INTO mwe.journal VALUES (28, 1740787213745988, 'user:ana', 'edited', 'ana', 13, NULL, NULL, NULL, '{"text":"Order clay","readers":["user:ana"]}');
INSERT INTO mwe.journal VALUES (29, 1740787213768769, 'user:ana', 'edited', 'ana', 13, NULL, NULL, NULL, '{"text":"Order more clay","readers":["user:ana"]}');
INSERT INTO mwe.journal VALUES (30, 1740787213786317, 'user:ana', 'moved', 'ana', 14, NULL, NULL, NULL, '{"page":"inbox.md"}');
INSERT INTO mwe.journal VALUES (31, 1740787213816555, 'user:ana', 'shared', 'ana', 14, NULL, NULL, NULL, '{"allow":[]}');
INSERT INTO mwe.journal VALUES (32, 1740787213825226, 'user:ana', 'verified', 'ana', 14, NULL, NULL, NULL, '{"verified":null}');
INSERT INTO mwe.journal VALUES (33, 1740787213832746, 'user:ana', 'linked', 'ana', NULL, NULL, 'people.md to [[plans/stock]]', NULL, NULL);
INSERT INTO mwe.journal VALUES (14, 1740787213457010, 'user:ana', 'captured', 'ana', 10, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (34, 1740787213852968, 'user:ana', 'purged', 'ana', 10, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (35, 1740787214057665, 'user:ana', 'reindexed', 'ana', NULL, NULL, 'the metric jaccard6 and the model words', NULL, NULL);
INSERT INTO mwe.journal VALUES (36, 1740787214061773, 'user:ana', 'captured', 'ana', 20, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (37, 1740787214083322, 'user:ana', 'purged', 'ana', 20, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (38, 1740787214197030, 'user:ana', 'captured', 'ana', 21, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (39, 1740787214209060, 'user:ana', 'captured', 'ana', 22, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (40, 1740787214209060, 'user:ana', 'similar', 'ana', 22, 21, '5 -> 6', 0.42857142857142855, NULL);
INSERT INTO mwe.journal VALUES (41, 1740787214228686, 'user:ana', 'captured', 'ana', 23, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (42, 1740787214246770, 'user:ana', 'captured', 'ana', 24, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (43, 1740787214272693, 'user:ana', 'captured', 'ana', 25, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (44, 1740787214291449, 'user:ana', 'captured', 'ana', 26, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (45, 1740787214312414, 'user:ana', 'captured', 'ana', 27, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (46, 1740787214312414, 'user:ana', 'similar', 'ana', 27, 26, '4 -> 7', 0.8461538461538461, NULL);
INSERT INTO mwe.journal VALUES (47, 1740787214350366, 'user:ana', 'kept-both', 'ana', 27, 26, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (48, 1740787214382896, 'user:ana', 'superseded', 'ana', 24, 23, 'as new, with the smaller id', 1, '{"status":"active","superseded_by":null,"valid_to":null,"decay_reason":null}');
INSERT INTO mwe.journal VALUES (49, 1740787214416001, 'user:ana', 'edited', 'ana', 25, NULL, NULL, NULL, '{"text":"The van is blue","readers":["user:ana"]}');
INSERT INTO mwe.journal VALUES (50, 1740787214491449, 'user:ana', 'similar', 'ana', 28, 25, 'typed on the page while the fact changed', NULL, NULL);
INSERT INTO mwe.journal VALUES (51, 1740787214622602, 'user:ana', 'captured', 'team', 29, NULL, 'from a note', NULL, NULL);
INSERT INTO mwe.journal VALUES (52, 1740787214622602, 'user:ana', 'captured', 'team', 30, NULL, 'from a note', NULL, NULL);
INSERT INTO mwe.journal VALUES (53, 1740787214622602, 'user:ana', 'captured', 'team', 31, NULL, 'from a note', NULL, NULL);
INSERT INTO mwe.journal VALUES (54, 1740787214622602, 'user:ana', 'captured', 'team', 32, NULL, 'from a note', NULL, NULL);
INSERT INTO mwe.journal VALUES (55, 1740787214622602, 'user:ana', 'superseded', 'team', 31, 32, 'from its note', NULL, '{"status":"active","superseded_by":null,"valid_to":null,"decay_reason":null}');
INSERT INTO mwe.journal VALUES (56, 1740787214683795, 'user:ana', 'captured', 'ana', 33, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (57, 1740787214683795, 'user:ana', 'captured', 'ana', 34, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (58, 1740787214711355, 'user:ana', 'captured', 'ana', 35, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (59, 1740787214731711, 'user:ana', 'staged', 'ana', 36, NULL, NULL, NULL, NULL);
INSERT INTO mwe.journal VALUES (60, 1740787214739394, 'user:ana', 'staged', 'ana', 37, 35, NULL, NULL, NULL);


--
-- Data for Name: key_blocks; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.key_blocks VALUES (8408444306456589, '\x0d0000806fdf1d000d00006024586a00130000807854f60006000050acf6fc00');
INSERT INTO mwe.key_blocks VALUES (77389031700168711, '\x07000010eaf01201040000c07d052b010f0000005f3d5e01040000b023c088011100003032cd8f0103000050596bc901070000a0fc8cd901');
INSERT INTO mwe.key_blocks VALUES (217259931215069203, '\x130000a0c1dc03030800002026ad0503010000804ec76703030000900177710305000010541f720308000090c2437d03030000f0d0a4b903010000205d92ba0304000010fcc8c703060000c00553e403');
INSERT INTO mwe.key_blocks VALUES (293407742599626757, '\x05000090c9641204110000602e2f6d040e0000007fc5c304110000b0135cfa04');
INSERT INTO mwe.key_blocks VALUES (371505901317652484, '\x04000020a6da2705020000c0097966050c0000b03df0bb05100000500ba9c4050300004064bee805');
INSERT INTO mwe.key_blocks VALUES (505906143952896004, '\x04000020f5560507070000609a2a160704000010945216070e0000101a18190711000060574c81070b0000f09cbda107');
INSERT INTO mwe.key_blocks VALUES (674885627312865285, '\x05000000e7ac5d0907000070680f9409060000209ffeb2090b0000707b3bc109030000907280f909');
INSERT INTO mwe.key_blocks VALUES (723402923286986759, '\x07000040200b0a0a03000030e1b9980a');
INSERT INTO mwe.key_blocks VALUES (804324659272089617, '\x110000200489290b040000e0d5693c0b05000090f16d3d0b0b0000201c496a0b07000090354aaa0b');
INSERT INTO mwe.key_blocks VALUES (877002028096684046, '\x0e0000b0b2bc2b0c0c0000205a48820c0f0000b09ce7950c11000090e7cabd0c130000f00c2cd90c');
INSERT INTO mwe.key_blocks VALUES (1029151461184897035, '\x0b000020cd47480e0600009031164e0e0300006073b9510e0e0000d0a2bdc90e');
INSERT INTO mwe.key_blocks VALUES (1094123177107259411, '\x130000903b1b2f0f080000d020b7660f130000d020b7660f0c0000c04d4cfd0f');
INSERT INTO mwe.key_blocks VALUES (1156919764556185612, '\x0c00007065340e10060000e097ab0f100b0000d08ad25b100f0000a071c16510010000c066bda310080000606a82ca100c00002091a6cb10030000208350eb10');
INSERT INTO mwe.key_blocks VALUES (1231672672031604750, '\x0e000000c5c717110c000010f4dc9811070000d03149ad11010000701b32bb1107000000b412c211070000405dabfa11');
INSERT INTO mwe.key_blocks VALUES (1487055646720262160, '\x100000603b15a3140e0000105a67a814040000d0f63cb81406000060a4c6cf14050000e0cbb5e914');
INSERT INTO mwe.key_blocks VALUES (1594286050258190338, '\x02000040b70a201607000080f06726160f00008085842a1613000020999b4616050000f03e5760160d0000c0943bf216');
INSERT INTO mwe.key_blocks VALUES (1677795910987284487, '\x070000e07dba48170b000060a6ffe217050000a09d69e417');
INSERT INTO mwe.key_blocks VALUES (1810079162900152328, '\x0800009068b11e191300009068b11e190f000040d2fe2a190d000060cd346c1904000030517bb119040000505214b2190e0000503fd4e419');
INSERT INTO mwe.key_blocks VALUES (1876894877665460241, '\x11000070f2110c1a110000a0b899141a07000090ed1b4e1a0b00009065d4821a10000030eef0ce1a');
INSERT INTO mwe.key_blocks VALUES (1954864770137980944, '\x100000b02613211b040000505c82231b0d0000a0b6e9391b0b0000b0132f411b060000f00756471b070000b0b859661b03000050fd69951b0100005021309e1b0d0000601b31f91b');
INSERT INTO mwe.key_blocks VALUES (2018364107383635972, '\x0400004076ab021c0d0000004047751c10000080f0a27f1c');
INSERT INTO mwe.key_blocks VALUES (2166029713531731981, '\x0d0000608c480f1e020000505e83661e130000f0461aaa1e060000f0b8b2b91e0f000060d50dc51e0d000090db86e41e');
INSERT INTO mwe.key_blocks VALUES (2234901506451046406, '\x0600004014f7031f0e000020fbf4901f');
INSERT INTO mwe.key_blocks VALUES (2314105062512656389, '\x050000304b5a1d2008000060a58a20200d0000a0ef36642001000070f88a80200b0000c032a69e2010000000bb14cc20030000007bfbce200400002067cde3200f000070c6f3fa20');
INSERT INTO mwe.key_blocks VALUES (2463042937563381762, '\x02000080807c2e220b00006060a4a9220f0000701b44be220e0000807763f522');
INSERT INTO mwe.key_blocks VALUES (2525983734444851213, '\x0d0000c0d2180e230100001025772223100000d043a33423080000b0b89b5023110000c06ece5523050000f0e9bc5f2308000020b819792313000020b8197923070000a016bb9d2301000070eb46a923030000c0c0d9c12307000000b80ed723');
INSERT INTO mwe.key_blocks VALUES (2601420192139444232, '\x080000c0e1191a24130000c0e1191a240800000046122f2402000010d00b40240d0000f02e204b240c0000f07a94af2407000020acbcb024');
INSERT INTO mwe.key_blocks VALUES (2680008434811666444, '\x0c0000e0784d3125100000208c45a3250e0000709bd7b22511000070c230f525');
INSERT INTO mwe.key_blocks VALUES (2741047220726923271, '\x070000b0ec270a26110000402ea26a260200001059ba9926110000d04aadba26');
INSERT INTO mwe.key_blocks VALUES (2813677783534796815, '\x0f00006009310c270c0000408a3e1b271100009069a121270e00000019bf6c27100000702cc49d2704000070bfa59e27110000c050b7d527');
INSERT INTO mwe.key_blocks VALUES (2910537905053106193, '\x110000d0cd4e64280d00006092cc9228100000e0f09ea328');
INSERT INTO mwe.key_blocks VALUES (2960044643380625410, '\x02000090eb3014290c0000d094786829080000a01de6da290f0000903cd2f729');
INSERT INTO mwe.key_blocks VALUES (3039938892728893457, '\x110000105108302a0e00009051d2792a1100004059bcb92a030000608cc0d92a0f000090a8a6dc2a130000f03099fd2a');
INSERT INTO mwe.key_blocks VALUES (3174097985298497549, '\x0d0000f04ca90c2c050000703502232c130000703f113c2c08000010dd7a6e2c020000409ebca92c10000040203eef2c0b0000e0aac5f22c');
INSERT INTO mwe.key_blocks VALUES (3244025238513516546, '\x02000050c417052d010000c057e72f2d04000090926b532d06000010407ecb2d11000050a185ff2d');
INSERT INTO mwe.key_blocks VALUES (3419901069793165324, '\x0c000050e7ed752f070000b07a0e962f010000501b039e2f0e000020a533a72f0400009077a2d12f100000d028dcfc2f');
INSERT INTO mwe.key_blocks VALUES (3758022166159818754, '\x020000d03f2d27340e000080b47d453406000080427e76340f0000c0185794340b000080eab2d9340500001076cae834');
INSERT INTO mwe.key_blocks VALUES (3891143230632230925, '\x0d0000f0261e003601000030ffbe193608000060af86203607000080093e243610000070cd7338360b000040e980b036030000204cc1c5360b000030f707d136030000f0f561e7360e000020512aed36');
INSERT INTO mwe.key_blocks VALUES (4086072824790253583, '\x0f0000d095a5b4380e000040df94ca38');
INSERT INTO mwe.key_blocks VALUES (4187017507720134671, '\x0f0000503d461b3a04000020cd0a6c3a10000020515d9d3a060000d0f97bdd3a');
INSERT INTO mwe.key_blocks VALUES (4275943389049913356, '\x0c000080db33573b0c000070ce12723b08000070a9be8e3b010000001530c03b05000060e550cd3b0c0000e06885e43b');
INSERT INTO mwe.key_blocks VALUES (4337015922133827586, '\x020000b0002d303c020000f02ab6393c010000e01191743c06000070eb20cb3c0400009093c8ea3c');
INSERT INTO mwe.key_blocks VALUES (4416232000172589058, '\x020000209b9b493d0d000000d080c93d');
INSERT INTO mwe.key_blocks VALUES (4483441249637892107, '\x0b0000f00f62383e11000030bb60533e0b0000705b71593e0c0000e00d425b3e01000020f3be733e13000060605bb03e0d000060f2aac43e060000a01601d33e08000030939ffc3e');
INSERT INTO mwe.key_blocks VALUES (150397411238346758, '\x06000010a6511602080000801a7616021300001064a72a02110000408bf450020c000050edb26d020c00001081cd7a02');
INSERT INTO mwe.key_blocks VALUES (433280386944991251, '\x1300006037520306080000f014430f06040000d04994360603000010c77c5b060f000000bc327a06050000902d6582061000001045c9d506');
INSERT INTO mwe.key_blocks VALUES (578057499005943814, '\x060000903bac050810000050233039080b000090ebd03b08080000008b244408010000201e034b08110000b09400530807000080c2c15a080e0000b0c9ab7708010000a0a3a18a08100000c0ae40bf08');
INSERT INTO mwe.key_blocks VALUES (971567940757356545, '\x01000000e5b37b0d0f00001064539d0d130000a07cd6ec0d030000e0b70df70d0b000090fdecfb0d');
INSERT INTO mwe.key_blocks VALUES (1316717037870907409, '\x110000702beb45120c0000f0194a46120f000030bf52491210000000089a89120200005021dc9712040000b04802c112');
INSERT INTO mwe.key_blocks VALUES (1371613949954359315, '\x130000d09ef308130b0000805b1509130d0000909353251303000030289d75130f000010570a7b13080000d091f98d130d0000705797b9130f000000b0b8c6130c000030b0faea13');
INSERT INTO mwe.key_blocks VALUES (1532786733253394447, '\x0f0000b0698d45150200003064aa6d15060000c016347615100000604a0a9b15');
INSERT INTO mwe.key_blocks VALUES (1748353356700581894, '\x060000601d66431805000050a7d44a180200008043869a180e0000108443af1811000020457cb4180d0000a0d674ce180e000070dcdaf018060000b07118fd18');
INSERT INTO mwe.key_blocks VALUES (2101709004861341697, '\x0100006034c52a1d0d0000d05b53a21d030000703d66a61d0c0000b03d02a71d0e000070da66b41d07000080e439b71d130000a09631f21d');
INSERT INTO mwe.key_blocks VALUES (2390582113205223429, '\x05000020c40d2d21050000502a5492210e0000708be3a821040000d0a5f8e921050000a066bded21');
INSERT INTO mwe.key_blocks VALUES (3103167042786689036, '\x0c0000f0fba9102b13000050ee44762b01000030638fcc2b02000020215ddc2b060000309001ff2b');
INSERT INTO mwe.key_blocks VALUES (3325944341335113742, '\x0e0000c0c120282e050000701032392e020000002ba5b72e080000905aceb72e060000f032ffd52e060000f08566d92e030000e00695e12e');
INSERT INTO mwe.key_blocks VALUES (3467540132465213442, '\x020000f0602d1f301300006010d62230010000a05f2e8f30050000d0845ba6300c0000d035afab30040000b0577bca300b000080eefcdb30');
INSERT INTO mwe.key_blocks VALUES (3531137546631249939, '\x130000d0e31e013102000060bb913931130000206a8f5531100000a0fc7d58310c0000d0f26bc631');
INSERT INTO mwe.key_blocks VALUES (3605993975971840016, '\x100000706a100b32010000a002fd11320b00005027372c32080000e0bc1449320500006073879c3213000090b9c2c032050000304362f23203000020384bfc32');
INSERT INTO mwe.key_blocks VALUES (3675616129205665800, '\x080000306569023305000030be797c33');
INSERT INTO mwe.key_blocks VALUES (3823113781999829003, '\x0b0000a0ba6d0e35070000504e1910350800007065371e35040000c08c0e243503000080ec5050350f0000c048657a3503000020ea928f35');
INSERT INTO mwe.key_blocks VALUES (4002594910833213456, '\x10000060dd128c3702000060f35bbc37100000408391cf3703000080d151e837');
INSERT INTO mwe.key_blocks VALUES (4141059914275487749, '\x050000400d0078390d000030be9690390f000040723e97390b000040d4e6b339010000d0d1e6d13902000020cabaeb39');
INSERT INTO mwe.key_blocks VALUES (4542125423080767501, '\x0d0000d001df083f0e000010e00c0a3f060000f0cd08103f010000301e616a3f0f0000008f8f763f070000b0e0e8973f02000090b34bec3f');


--
-- Data for Name: recent_keys; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.recent_keys VALUES (23, 3385341183338997689, '\x150000009e58b10f150000d035e46629150000a0548910321500003097895d3d15000080ed9a5408150000b0f1ba172d150000e07474211a150000507f90fc0b1500001021999e11150000c0992a4003150000b0f1164b2f150000d03644d736150000b0c785fc0315000020d715e82e150000605766220015000040de8e3a27150000d013b2280d15000000e217e918150000702a799616150000600539301d150000e072087626150000c0c1447a2915000090627ab001');
INSERT INTO mwe.recent_keys VALUES (46, 5703886384626862285, '\x16000060379af021160000d035e46629160000a0548910321600008068004b2416000070a888353e160000403bc07123160000e0051fdc30160000a047bde114160000d0226e6014160000706405960616000030ac007e28160000c09f156f0e160000e01bfc7e1416000070bdb57a18160000904424a916160000c0cd93291b160000601c03b91116000060fb1aef03160000209f3a5a10160000a099fae22c160000e0a307561416000000abb025331600008067e15b17');
INSERT INTO mwe.recent_keys VALUES (69, 5873883137806326472, '\x170000f0a9f2650b17000020fd6b46011700003042f03208170000f093b5c204170000608573040a1700004062755b371700001008c0dd041700007060323f2817000040fedb913f1700007099c68009170000a0ac23f20b17000030dc487a0617000020e4cd9206170000d0878efd2717000010c66f103317000030ac1c8c27170000d07fd57e121700001099156b091700004069b8b624170000c081ec961917000080ff23f513170000300c134a14170000f06c29f12f');
INSERT INTO mwe.recent_keys VALUES (92, 5150091020921041465, '\x180000f0a9f2650b18000020fd6b46011800003042f03208180000f093b5c204180000608573040a1800004062755b371800001008c0dd041800007060323f2818000040fedb913f1800007099c68009180000a0ac23f20b18000030dc487a0618000020e4cd9206180000d0878efd2718000010c66f103318000030ac1c8c27180000d07fd57e121800001099156b091800004069b8b624180000c081ec961918000080ff23f513180000300c134a14180000f06c29f12f');
INSERT INTO mwe.recent_keys VALUES (115, 8542883419282696320, '\x1900001015fe733f1900003032f5400e190000b082cbd234190000006f06671f190000606076533819000030c8a8070219000040218b611b190000b00453511b19000030f0e48226190000103e0d1c1f190000d0d4cf370a190000509fa04a01190000b0c8a8dd36190000d08a6db807190000703cd5a33f190000e01e2e3630190000604817550c190000c0baa4d70d19000070a0b5a92119000080513b843b1900004020ed872a19000050dd1b8c391900008035ee201e');
INSERT INTO mwe.recent_keys VALUES (138, 4805096799948490985, '\x1a0000d0d804d3271a0000a07ba562251a00006028dfd62c1a000070ab8961191a0000e0d5159f251a0000f0f11a431b1a0000900a7052161a0000506b7f070b1a000010003906271a0000d0738244041a000090b0bd322b1a0000606490660f1a00003028ddbb301a0000e067dcc8281a000070e158601a1a0000b05ab60e1a1a000000cd080f1a1a0000a049d2df001a0000f085b5bb021a0000e00880203a1a0000607106ac1a1a0000f03aaee93c1a0000f0331ee13b');
INSERT INTO mwe.recent_keys VALUES (161, 7927539629740106756, '\x1b00000045ed1b0c1b0000a07ba562251b00006028dfd62c1b0000b0d9c69c1f1b0000e0d5159f251b0000f0f11a431b1b00001056a9c2291b000060c3b767191b0000a0b0c154231b0000d0738244041b000090b0bd322b1b0000606490660f1b0000808c11a41e1b0000e067dcc8281b0000b07b72a1391b0000b05ab60e1a1b000000cd080f1a1b0000e0620d1a2c1b0000f085b5bb021b0000f0ca82bb071b0000607106ac1a1b00001047d0dd041b0000f0331ee13b');
INSERT INTO mwe.recent_keys VALUES (184, 8469430983672874805, '\x190000d031e9ed0a190000e0fc86bf1f190000704f44b739190000d032f9ee1519000030dc1c8a371900005045461b38190000a05ad1dc061900009099e40109190000a06845b21e19000030812c262219000050ba45cc21190000f01e145a3b1900005074ddb31b19000070402e5f0319000040d192be3a190000e0c7263018190000e0ebfca3181900005001ac5c3d190000408755691419000010443d103d190000f078d8532e190000505a4af93d19000020f77eaa23');
INSERT INTO mwe.recent_keys VALUES (276, 6696049610503585777, '\x1d0000701636221a1d00004007ed8f2d1d0000e0d145a8031d00009068ff75211d0000203340eb151d000050208c44031d000060bd702d2b1d0000b09e52dd1c1d000060144df9001d0000d01fafe9291d0000a0dc08842a1d0000a08289ed121d0000000804652c1d0000c07bc471271d0000c0e302d52c1d000020462aaf2c1d000030d93b3a191d000020605868021d0000806250df3f1d0000a072140c1a1d000040275836141d000000351aaa041d000080ce62b1331e000020bef5df071e00004007ed8f2d1e0000e0d145a8031e000010c12821261e0000602a5de1251e0000a01effd3261e00002008c4ba2a1e0000703b726b041e0000506e2eb9081e0000e030bdc10f1e0000a0dc08842a1e000000b15e14341e0000000804652c1e000040efa5f2181e00002067c0e6321e0000b06bbcc63e1e000080d2dd641d1e000020d8becd3a1e0000806250df3f1e000090b62b84181e0000c0c3ebdd321e000000351aaa041e000090392b373a1f000040848e603e1f0000d0852af10f1f000010093534171f000000c4f63c051f000010a5db981d1f000010fd5d12061f0000e0d846c92d1f000050cd2603381f0000006a872d3d1f00007034126e161f0000a0be2b21371f00000019bcfe091f0000109ed415341f0000d00ca192191f000000e68877171f000060336319131f0000b0234e7e2a1f0000a05aef6c1e1f000060e47489031f00009045bc1b361f000080f38676261f00000030a752011f0000f09427083a20000040848e603e200000d0852af10f200000100935341720000000c4f63c0520000010a5db981d20000010fd5d1206200000e0d846c92d20000050cd260338200000006a872d3d2000007034126e16200000a0be2b21372000000019bcfe09200000109ed41534200000d00ca1921920000000e68877172000006033631913200000b0234e7e2a200000a05aef6c1e20000060e47489032000009045bc1b3620000080f38676262000000030a75201200000f09427083a');
INSERT INTO mwe.recent_keys VALUES (322, 6145593991402777163, '\x21000020c736d9182100003000034912210000903a61812c210000106254151621000060462d47062100000060e9d833210000c0a5dcdb03210000c083ff1d1821000040c897f93721000030c931a926210000308b6fbe0a2100000074a8b32421000070503f801621000020ebe9d909210000909cfd1535210000f002490d212100003096cede2c21000040938e1e2f210000c0e8754614210000f05704221b210000c0fcaff212210000d01399bd32210000903c1aeb2f22000000030eb128220000c0ae01be06220000702d02be34220000a05ee5da1d220000205fedbc13220000d01debf430220000c0313b4e14220000605ec87425220000a02ef7ab19220000b00a2bd932220000d03a4a1a1922000010ca906e37220000f03792ec0a220000a06e895d1b220000907c6efa2f220000e042870d1a2200007069405539220000508b89c222220000b0b822c613220000a0eb7bef2b220000e08b8cd31c220000c036b5ce06220000b07aea262e');
INSERT INTO mwe.recent_keys VALUES (345, 4987286192963641701, '\x230000408e31870f230000a066ac300423000090045dae2323000010335edf12230000f006e5c235230000a0eca04f2823000020ddc75a2d23000050fa0a4236230000d07646c8182300000008eff43a23000050a034162e23000090da585b1323000080025cc50c2300000035152b04230000001d87cb1d23000030a4947e16230000d0e0b956002300006091a97733230000807d0af832230000001497a425230000c0a335b91123000070c90bb30d230000e03df1bf1f');


--
-- Data for Name: records; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.records VALUES ('names', 'ana', '{"kind":"user","owner":"user:ana","shared_with":[],"groups":["team"]}');
INSERT INTO mwe.records VALUES ('names', 'ben', '{"kind":"user","owner":"user:ben","shared_with":[],"groups":["team"]}');
INSERT INTO mwe.records VALUES ('open to', 'user:ana', '["studio"]');
INSERT INTO mwe.records VALUES ('open to', 'user:ben', '["studio"]');
INSERT INTO mwe.records VALUES ('names', 'cleo', '{"kind":"user","owner":"user:cleo","shared_with":[],"groups":[]}');
INSERT INTO mwe.records VALUES ('names', 'team', '{"kind":"group","owner":"group:team","shared_with":["group:team"],"members":["ana","ben"]}');
INSERT INTO mwe.records VALUES ('names', 'dan', '{"kind":"user","owner":"user:dan","shared_with":[],"groups":[]}');
INSERT INTO mwe.records VALUES ('names', 'studio', '{"kind":"wiki","owner":"user:ana","shared_with":["user:ben"]}');
INSERT INTO mwe.records VALUES ('index', 'build', '{"metric":"jaccard6","model":"words","forms":1,"scheme":"affine32 20x6 4be883d5d7018ffe195fce70912878ddfffd0e00138799419755cb9a0b3d82ff9f96234b81a7e0782101472f03a10ccb997f5d5f8f3c9cc6db55edb0f9f3e8560d1b25cb33fafede65c9df1329aa4fb1fda9a0d6cb6265a02517d55ea993910c17f7ad68f9410ce3d59b98c139258b753bbf050e1db39e116584475789d4f2d3aff9a8d5afbf16ead3970c1ee38584dcefcbe047bd5bd5e0c18e6d65ad08898e1b31fb99d3af936e13fbbfef0f08039b7f2279a07b96832f2d1c7862734a4b090314b6c001efe3ba79e209caa3f185a811ea8a2bb1c5c1a81bfdfe13e734cd8b5f03f456d51f551ef3e49bc191734f573d845a328f48a62f076b9bd78d0be3572b7f70ea63dcd5d2730afb100764256589b73d6231564a94e3438ba157f8c348990c7d5f35980e91690e54aba14a38d3db145d09e7e67e1153ea1280a5db803f1f004cfa81d83e5289910f7f3360d498df5a968fc5bd6be4af6b1c940f4fba71350ada3433fd8f25d14c52e52d0840f0136e33d1877d3d31cf975496fd8886ce2f4a5793fbda2d3dc91a93423781b20c4b77ea0973a2d02aa754905b4dd96ed511855a6c414a26d245bbf587155e0d992f7aaffb1f0d352bdf55521baf38bf2133bef2258f1f563ae701204bb90abfe99574b92d7d099f855dba466641a74776d896321a97149088b792ff6941252ff37135c4b14d27397e03a7076a80cb648af8bfc90cfdd4f6c3cd81308906c79b0b3472eea9d5d1d423c6c5cf8302f6daca4cf6d0f1db0fa10795782896cb8214e2075945e74d18718ac88a31234bd4ae724c9da7232b0463e41432b1ce1e5ea9602426ce656733d68907a7542a2d0ffda6c43371ed399a7b5cf02e0759fc9d2d92d23835c0604049a30d01dbb90a2c5620175920e27c3fb1b051fba89f87e7d2a579c33dc098c09b5aca665159dc3d63c394fe1945a0a9455b8ccc58e5c1bcb6c05e62976d3c9e9fe1e9c1fff698c0fc02524dd7a97313847f6173279f8208e412ecfd5f1ddca675c967ba11f362b766100a712d73b69ef55a60571194e9391cf152a77b68d6c93a61c6ccad3cc2ba4ec347e143e7e73f87c5b0a8dc9236f6254d0f1cbc00853bd2c59135fd9daa68262714009f53765a2194b047ed8616594e02e519cde28dcf83b5f107765b72ea7b7861c295e8b556bcc35487949f0a0ca77760dc0c04b740dd443d99efed38cee9d4d99edeb095a1238de78c50ff60dcf011f9811e2cd31ff47819541b23f1d525be8e93beee8d082431d4ac62b2741edd762b63e510860ef93acd0666c1b8821c82bb07fec08fbb643518564becfb339f0c897c26b6c221d484c738d01f356f1a2c","dimensions":16}');
INSERT INTO mwe.records VALUES ('runs of ana', '01954f00-e82b-7406-8397-74b9f63dfe0e', '{"at":"2025-03-01T00:00:14.382896+00:00","merges":{"01954f00-e7a4-7163-aa70-17410f7f3393":"01954f00-e793-710d-a62b-94cd0c409f1f"}}');
INSERT INTO mwe.records VALUES ('imports', 'de053bfe0613a4d9bdd4a96f97d21314', 'true');
INSERT INTO mwe.records VALUES ('tokens', 'd518e97fa2e071accab9912cdc8d246da9a3ca473f4dfac34a4f0c4265a57799', '{"id":"c8d72785","user":"ben","name":"laptop","kind":"token","created":"2025-03-01T00:00:14.740933+00:00","expires":null,"parent":null}');
INSERT INTO mwe.records VALUES ('tokens', 'b6e9a97449f0de7ea14e796af97f16fa374ab43e228d33f6748544b99c949fe7', '{"id":"c0c8a516","user":"ben","name":"","kind":"session","created":"2025-03-01T00:00:14.746257+00:00","expires":"2025-03-31T00:00:14.746257+00:00","parent":"d518e97fa2e071accab9912cdc8d246da9a3ca473f4dfac34a4f0c4265a57799"}');
INSERT INTO mwe.records VALUES ('tokens', '1a1ffea879362c7f5edd281406111715150fd20dc5f2021c237d2409e420e961', '{"id":"f46c598a","user":"ana","name":"","kind":"link","created":"2025-03-01T00:00:14.747314+00:00","expires":"2025-03-01T01:00:14.747314+00:00","parent":null}');


--
-- Data for Name: vector_log; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.vector_log VALUES (1, 220859635612311294, '[1,2,3,4,5,6,7,8,11,12,13,14,15,16,17,19]');
INSERT INTO mwe.vector_log VALUES (2, 4012526849216843904, '[20]');
INSERT INTO mwe.vector_log VALUES (3, 515915255233977229, '[20]');
INSERT INTO mwe.vector_log VALUES (4, 5107414639322629424, '[20]');
INSERT INTO mwe.vector_log VALUES (5, 7057834436682418377, '[21]');
INSERT INTO mwe.vector_log VALUES (6, 6006826663631140451, '[22]');
INSERT INTO mwe.vector_log VALUES (7, 8686114206757214566, '[23]');
INSERT INTO mwe.vector_log VALUES (8, 5670699443804323656, '[24]');
INSERT INTO mwe.vector_log VALUES (9, 580606887524309784, '[25]');
INSERT INTO mwe.vector_log VALUES (10, 6536447357552096159, '[26]');
INSERT INTO mwe.vector_log VALUES (11, 6830964228865799871, '[27]');
INSERT INTO mwe.vector_log VALUES (12, 6236506884424055105, '[24]');
INSERT INTO mwe.vector_log VALUES (13, 6762540989323159587, '[25]');
INSERT INTO mwe.vector_log VALUES (14, 7710742316547770032, '[25]');
INSERT INTO mwe.vector_log VALUES (15, 4946826843435738807, '[29,30,31,32]');
INSERT INTO mwe.vector_log VALUES (16, 2476755053092951386, '[31]');
INSERT INTO mwe.vector_log VALUES (17, 446573572542658558, '[33,34]');
INSERT INTO mwe.vector_log VALUES (18, 2205590452637912595, '[35]');


--
-- Data for Name: vectors; Type: TABLE DATA; Schema: mwe; Owner: -
--

INSERT INTO mwe.vectors VALUES (1, '\x0000000000000000000000000000000000000000eb05d13eeb05d13eeb05d13eeb05d13e00000000000000000000000000000000eb05d13eeb05d13e00000000');
INSERT INTO mwe.vectors VALUES (2, '\x00000000eb05d13e00000000eb05d13e000000000000000000000000eb05d13eeb05d13eeb05d13e00000000000000000000000000000000eb05d13e00000000');
INSERT INTO mwe.vectors VALUES (3, '\x0000000000000000abaaaa3e000000000000000000000000abaa2a3fabaaaa3e00000000abaaaa3eabaaaa3e00000000abaaaa3e000000000000000000000000');
INSERT INTO mwe.vectors VALUES (4, '\x00000000000000002ef9e43e0000000000000000000000002ef9e43e00000000000000002ef9e43e00000000000000002ef9e43e2ef9e43e0000000000000000');
INSERT INTO mwe.vectors VALUES (5, '\x0000000000000000000000000000000000000000000000009084c13e9084413f9084c13e000000000000000000000000000000009084c13e0000000000000000');
INSERT INTO mwe.vectors VALUES (6, '\x000000000000000000000000000000003acd133f000000003acd133f00000000000000000000000000000000000000000000000000000000000000003acd133f');
INSERT INTO mwe.vectors VALUES (7, '\x0000000000000000000000000000000000000000000000009084c13e9084c13e9084413f000000000000000000000000000000009084c13e0000000000000000');
INSERT INTO mwe.vectors VALUES (8, '\x00000000000000000000003f0000000000000000000000000000003f0000003f000000000000000000000000000000000000003f000000000000000000000000');
INSERT INTO mwe.vectors VALUES (11, '\x00000000000000000000000000000000000000000000003f0000003f0000003f0000003f00000000000000000000000000000000000000000000000000000000');
INSERT INTO mwe.vectors VALUES (12, '\x00000000000000000000000000000000000000000000003f0000003f000000000000003f0000000000000000000000000000000000000000000000000000003f');
INSERT INTO mwe.vectors VALUES (13, '\x000000000000000000000000000000003acd133f0000000000000000000000003acd133f00000000000000003acd133f00000000000000000000000000000000');
INSERT INTO mwe.vectors VALUES (14, '\x0000000000000000000000000000000000000000000000000000000000000000f304353f000000000000000000000000000000000000000000000000f304353f');
INSERT INTO mwe.vectors VALUES (15, '\x00000000000000003acd133f0000000000000000000000003acd133f000000000000000000000000000000000000000000000000000000003acd133f00000000');
INSERT INTO mwe.vectors VALUES (16, '\x3acd133f000000000000000000000000000000000000000000000000000000003acd133f0000000000000000000000000000000000000000000000003acd133f');
INSERT INTO mwe.vectors VALUES (17, '\x000000000000000000000000000000000000003f0000003f000000000000000000000000000000000000003f0000003f00000000000000000000000000000000');
INSERT INTO mwe.vectors VALUES (19, '\x000000000000000000000000000000000000000000000000eb05d13eeb05513f00000000000000000000000000000000eb05d13e000000000000000000000000');
INSERT INTO mwe.vectors VALUES (21, '\x000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f0000003f00000000000000000000003f0000003f');
INSERT INTO mwe.vectors VALUES (22, '\x000000000000000000000000000000000000003f00000000000000000000000000000000000000000000003f0000003f0000000000000000000000000000003f');
INSERT INTO mwe.vectors VALUES (23, '\x000000000000000000000000000000003acd133f00000000000000003acd133f000000000000000000000000000000003acd133f000000000000000000000000');
INSERT INTO mwe.vectors VALUES (24, '\x000000000000000000000000000000003acd133f00000000000000003acd133f000000000000000000000000000000003acd133f000000000000000000000000');
INSERT INTO mwe.vectors VALUES (26, '\x0000000000000000000000000000000000000000000000000000000000000000eb05d13e000000000000000000000000eb05d13e0000000000000000eb05513f');
INSERT INTO mwe.vectors VALUES (27, '\x0000000000000000eb05d13e000000000000000000000000000000000000000000000000000000000000000000000000eb05d13e0000000000000000eb05513f');
INSERT INTO mwe.vectors VALUES (25, '\x000000000000003f000000000000000000000000000000000000003f0000003f000000000000003f000000000000000000000000000000000000000000000000');
INSERT INTO mwe.vectors VALUES (29, '\x0000000000000000eb05d13e00000000eb05513f00000000000000000000000000000000000000000000000000000000000000000000000000000000eb05d13e');
INSERT INTO mwe.vectors VALUES (30, '\x00000000000000000000003f0000003f0000003f000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f');
INSERT INTO mwe.vectors VALUES (31, '\x0000000000000000000000009084c13e9084c13e000000009084c13e9084413f0000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO mwe.vectors VALUES (32, '\x0000000000000000000000009084c13e9084c13e000000009084c13e9084413f0000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO mwe.vectors VALUES (33, '\x0000000000000000000000000000000000000000eb05513f00000000eb05d13e000000000000000000000000eb05d13e00000000000000000000000000000000');
INSERT INTO mwe.vectors VALUES (34, '\x0000000000000000000000000000000000000000eb05513f00000000000000000000000000000000eb05d13e0000000000000000eb05d13e0000000000000000');
INSERT INTO mwe.vectors VALUES (35, '\x0000000000000000000000000000000000000000000000002ef9e43e2ef9e43e00000000000000002ef9e43e0000000000000000000000002ef9e43e2ef9e43e');


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: audiences audiences_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.audiences
    ADD CONSTRAINT audiences_pkey PRIMARY KEY (principal, audience);


--
-- Name: embeddings_16 embeddings_16_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.embeddings_16
    ADD CONSTRAINT embeddings_16_pkey PRIMARY KEY (fact);


--
-- Name: facts facts_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.facts
    ADD CONSTRAINT facts_pkey PRIMARY KEY (seq);


--
-- Name: journal journal_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (seq);


--
-- Name: key_blocks key_blocks_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.key_blocks
    ADD CONSTRAINT key_blocks_pkey PRIMARY KEY (first);


--
-- Name: recent_keys recent_keys_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.recent_keys
    ADD CONSTRAINT recent_keys_pkey PRIMARY KEY (seq);


--
-- Name: records records_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (space, key);


--
-- Name: vector_log vector_log_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.vector_log
    ADD CONSTRAINT vector_log_pkey PRIMARY KEY (seq);


--
-- Name: vectors vectors_pkey; Type: CONSTRAINT; Schema: mwe; Owner: -
--

ALTER TABLE ONLY mwe.vectors
    ADD CONSTRAINT vectors_pkey PRIMARY KEY (fact);


--
-- Name: embeddings_16_hnsw; Type: INDEX; Schema: mwe; Owner: -
--

CREATE INDEX embeddings_16_hnsw ON mwe.embeddings_16 USING hnsw (vector public.vector_ip_ops);


--
-- Name: facts_by_audience; Type: INDEX; Schema: mwe; Owner: -
--

CREATE INDEX facts_by_audience ON mwe.facts USING btree (audience, status, valid_to);


--
-- Name: facts_by_id; Type: INDEX; Schema: mwe; Owner: -
--

CREATE UNIQUE INDEX facts_by_id ON mwe.facts USING btree (reversed_id);


--
-- Name: facts_by_page; Type: INDEX; Schema: mwe; Owner: -
--

CREATE INDEX facts_by_page ON mwe.facts USING btree (wiki, page);


--
-- Name: facts_by_term; Type: INDEX; Schema: mwe; Owner: -
--

CREATE INDEX facts_by_term ON mwe.facts USING gin (string_to_array(terms, ' '::text));
ALTER INDEX mwe.facts_by_term ALTER COLUMN 1 SET STATISTICS 0;


--
-- Name: journal_by_action; Type: INDEX; Schema: mwe; Owner: -
--

CREATE INDEX journal_by_action ON mwe.journal USING btree (action, seq) WHERE (action <> 'captured'::text);


--
-- Name: journal_by_fact; Type: INDEX; Schema: mwe; Owner: -
--

CREATE INDEX journal_by_fact ON mwe.journal USING btree (fact);


--
-- Name: journal_by_other; Type: INDEX; Schema: mwe; Owner: -
--

CREATE INDEX journal_by_other ON mwe.journal USING btree (other) WHERE (other IS NOT NULL);


--
-- PostgreSQL database dump complete
--

\unrestrict Dym2oaiLaFZGX75oolfA24QufB4PulMIv8pgRMEtZfMba21MOfp2vg7xESdmY7S

