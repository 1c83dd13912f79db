"""`normalize_unicode` equals the standard library's function on text of any usual shape."""

import unicodedata

from fuzz_settings import create_fuzz_settings
from hypothesis import given
from hypothesis import strategies as st

from fracas.unicode_normalization import normalize_unicode

# Accents, ligatures, Hangul jamo and a combining overlay, which composes with "=".
CHARACTERS = "ae= \n\u0301\u0316\u0338\u00e9\ufb01\ufdfa\u1100\u1161\u11a8\uff76\uff9e"


@create_fuzz_settings(100)
@given(st.sampled_from(["NFC", "NFD", "NFKC"]), st.text(CHARACTERS, max_size=30))
def test_result_equals_standard_normalization(form, text):
    assert normalize_unicode(form, text) == unicodedata.normalize(form, text)
