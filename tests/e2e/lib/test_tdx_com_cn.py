SITE = "tdx.com.cn"


def test_the_table_becomes_records_without_its_blanks(answering):
    shanghai, beijing = answering(SITE)("hot")
    assert (shanghai["id"], shanghai["price"], shanghai["tags"]) == ("SH600519", 1500.5, ["白酒"])
    assert beijing == {"id": "BJ920001", "title": "示例股份", "rank": 2, "heat": 800}
