"""The `[nli]` table of `mwe.toml`."""

from attrs import field, frozen
from attrs.validators import gt, instance_of, le

from mwe_sentence_transformers.loading import Options as ModelOptions

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


@frozen
class Options(ModelOptions):
    confidence: float = field(default=0.9, validator=[instance_of((int, float)), gt(0.5), le(1)])
    contradictions: bool = field(default=True, validator=instance_of(bool))
