"""Closed classes of words. Stored keys depend on these: see `forms.VERSION`."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words("""
    a about after am an and any are as at be been before being but by can could d did do does
    doing for from had has have having he her hers him his how i if in into is it its ll m me
    my of on or our re s she should so some such t than that the their them then there these
    they this those to ve was we were what when where which while who whom whose why will with
    would you your
""")

# Articles that double as a pronoun or a numeral ("la", "un") are left out.
ARTICLES = {
    "en": _words("a an the"),
    "de": _words("der die das"),
    "es": _words("el"),
    "it": _words("il"),
    "nl": _words("de het"),
}

NEGATIONS = _words("""
    no not never none nor neither nothing nobody cannot without
    non mai senza ne pas jamais sans nunca sin nao não nem sem
    nicht nein nie niemals kein keine keinen keinem keiner ohne niet nee geen nooit
    inte ikke nej ej ei nu nem değil degil hayır όχι οχι δεν μην
    не нет нельзя ні ни никогда без لا ليس لم لن לא אין नहीं मत không khong tidak bukan
    不 没 沒 无 無 非 未 别 別 勿 否 안 못
""")

NUMBER_WORDS = _words("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million billion dozen half quarter once twice first second third
    fourth fifth sixth seventh eighth ninth tenth
    uno due tre quattro cinque sei sette otto nove dieci dos tres cuatro cinco seis siete ocho
    nueve diez deux trois quatre cinq sept huit neuf dix eins zwei drei vier funf sechs sieben
    acht neun zehn elf zwolf zwanzig dreissig vierzig funfzig hundert tausend undici dodici venti
    trenta quaranta cinquanta cento mille doce quince veinte treinta cuarenta cincuenta cien mil
    onze douze quinze vingt trente quarante cinquante cent dois duas sete oito dez vinte trinta
    twee drie vijf zes zeven negen tien двадцать тридцать сто
    один два две три четыре пять шесть семь восемь девять десять
    零 〇 一 二 两 兩 三 四 五 六 七 八 九 十 百 千 万 萬 亿
""")

# What an English verb leaves behind when its "n't" is split off or typed without the apostrophe.
NEGATED_VERBS = {
    f"{verb}{ending}": verb
    for verb in _words("is are was were has have had do does did could should would must need")
    for ending in ("n", "nt")
} | {"cannot": "can", "cant": "can", "won": "will", "wont": "will", "shan": "shall"}

# Forms that no suffix stripper can reach. Those that are also another word ("left") are not here.
IRREGULAR_FORMS = {
    form: base
    for base, *forms in (
        family.split("/")
        for family in _words("""
            become/became begin/began/begun break/broke/broken bring/brought build/built
            buy/bought catch/caught choose/chose/chosen come/came draw/drew/drawn drink/drank
            drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought
            find/found fly/flew/flown forget/forgot/forgotten freeze/froze/frozen get/got/gotten
            have/has/had
            give/gave/given go/goes/went/gone grow/grew/grown hang/hung hear/heard hide/hid/hidden
            hold/held keep/kept know/knew/known learn/learnt lend/lent lose/lost make/made
            mean/meant meet/met pay/paid ride/rode/ridden run/ran say/said see/saw/seen seek/sought
            sell/sold send/sent show/shown sing/sang/sung sit/sat sleep/slept speak/spoke/spoken
            spend/spent stand/stood steal/stole/stolen swim/swam take/took/taken teach/taught
            tell/told think/thought throw/threw/thrown understand/understood wake/woke/woken
            wear/wore/worn win/won write/wrote/written
            child/children foot/feet knife/knives man/men mouse/mice person/people shelf/shelves
            tooth/teeth wife/wives woman/women
        """)
    )
    for form in forms
}
