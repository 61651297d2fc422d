CHINESE = """
会议主题：仓库搬迁协调会
与会人：周岚、陈默、欧阳青

一、上期遗留问题跟踪
1. 盘点旧货架 -- 陈默

二、议题
1、更换叉车供应商 汇报人：陈默
* 现有叉车故障多
结论：同意

2、成立夜班小组 汇报人：周岚
会议结论：
  1、暂不成立夜班小组
  2、周末加开一个装卸口
3、消防演练
- 3月20日前更新疏散图  责任人：周岚

三、待办事项
1. 联系搬家公司，周五前 -- 欧阳青
2. 重印货位标签
   负责人：陈默
   截止时间：3月10日
"""
ENGLISH = """
# Garden committee

Purpose: Plan the spring fair.

## Discussion

- Someone suggested a bigger tent.
- It was agreed that the fair moves to the lower field.

## Decisions

- Keep the entry fee unchanged.

## Action items

- [ ] Priya to order the seedlings by Friday
- [x] Marco: renew the insurance
- Print the posters (Dana)

| # | Task | Owner | Due | Status |
|---|---|---|---|---|
| 1 | Hire a generator | Tom Reed | 2026-03-12 | open |
| 2 | Mend the gate | Marco | | done |

## Next meeting

- Bring a chair.
"""


def test_chinese_minutes(outcomes, minutes_of):
    assert outcomes(CHINESE, written=True) == [
        ("decision", "更换叉车供应商", None, None),
        ("decision", "", None, None),
        ("decision", "周末加开一个装卸口", None, None),
        ("action", "更新疏散图", "周岚", "03-20"),
        ("action", "联系搬家公司", "欧阳青", "03-06"),
        ("action", "重印货位标签", "陈默", "03-10"),
    ]
    minutes = minutes_of(CHINESE, written=True)
    assert (minutes.title, minutes.items[0].text) == ("仓库搬迁协调会", "更换叉车供应商：同意")
    assert minutes.discussion == ("更换叉车供应商", "成立夜班小组", "消防演练")


def test_english_minutes(outcomes, minutes_of):
    assert outcomes(ENGLISH, written=True) == [
        ("decision", "fair moves to the lower field", None, None),
        ("decision", "", None, None),
        ("action", "order the seedlings", "Priya", "03-06"),
        ("action", "", "Marco", None),
        ("action", "Print the posters", "Dana", None),
        ("action", "Hire a generator", "Tom Reed", "03-12"),
        ("action", "", "Marco", None),
    ]
    assert minutes_of(ENGLISH, written=True).objective == "Plan the spring fair."


def test_marks_in_a_log_but_not_a_bots_help(outcomes):
    assert outcomes(
        """
        clerk: Commands you can use: #agreed #action #info
        clerk: #action #agreed #idea
        ann: PROPOSAL: Rename the package.
        ann: RESOLVED: Publish the schema.
        ann: #agreed retire the old mirror
        bo: #action ann to tag the release
        ann: ACTION: Cy Young to review the licence by Friday
        """
    ) == [
        ("decision", "Publish the schema", None, None),
        ("decision", "retire the old mirror", None, None),
        ("action", "tag the release", "ann", None),
        ("action", "review the licence", "Cy Young", "03-06"),
    ]


def test_an_empty_list_has_no_items(outcomes):
    assert outcomes("待办事项：无\n\n## Action items\n\n- None", written=True) == []


def test_a_table_that_is_not_of_actions_is_left_alone(outcomes):
    assert outcomes("| Item | Price |\n|---|---|\n| Tent | 300 |", written=True) == []
