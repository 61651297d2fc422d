import pytest

from yishi.reading.names import people_called

MEMBERS = ["王伟", "王芳（产品）", "李建国", "周岚", "欧阳娜", "米朵", "Christopher Lee", "Dana Lee", "陈默 Mo"]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        *((said, ["李建国"]) for said in ("李建国", "老李", "李总", "李工", "李经理", "建国", "建国哥", "@建国")),
        *((said, ["周岚"]) for said in ("岚姐", "小周", "阿岚", "周老师")),
        ("小王", ["王伟", "王芳（产品）"]),
        ("王芳", ["王芳（产品）"]),
        ("欧阳", ["欧阳娜"]),
        ("朵朵", ["米朵"]),
        ("chris", ["Christopher Lee"]),
        ("Dana", ["Dana Lee"]),
        ("Ms Lee", ["Christopher Lee", "Dana Lee"]),
        ("Mo", ["陈默 Mo"]),
        *((said, []) for said in ("小赵", "王强", "D", "", "大家")),
    ],
)
def test_names_as_people_say_them(said, meant):
    assert people_called(said, MEMBERS) == meant
