"""Words that say nothing about what happened.

Kept short on purpose: common lists drop "sub", "sent", "full", "half", "fire" and "second", which can be the news.
"""

_ENGLISH = """
a about above after again against ain't all almost also although always am among an and another any anyone anything
are aren't around as at be because been before being between both but by can can't cannot cant could couldn't did
didn't didnt do does doesn't doesnt doing don't dont during each either else even ever every everyone everything few
for from get gets getting gonna got had hadn't has hasn't have haven't having he he'd he'll her here hers herself hes
him himself his how however i i'd i'll i'm i've if im in into is isn't isnt it it'll its itself ive just let many may
me might more most much must my myself neither no nor not now of off oh ok okay on once only onto or other others our
ours ourselves out over own per quite rather really same shall she she'd she'll should shouldn't since so some someone
something still such than that thats the their theirs them themselves then there these they they'd they'll they're
they've this those though through thus to too toward towards under until up upon us very wanna was wasn't we we'd we'll
we're we've were weren't what whats when where whether which while who whom whose why will with within without won't
would wouldn't ya yeah yet you you'd you'll you're you've your youre yours yourself
"""
_PLATFORM = "amp haha hahaha htt http https lmao lol mt omg rt ur via"
_CHINESE = """
的 了 是 在 和 与 及 或 也 都 就 还 又 再 才 很 太 更 最 不 没 没有 有 我 你 他 她 它 我们 你们 他们 她们 自己 大家
这 那 这个 那个 这些 那些 这样 那样 这么 那么 这种 这是 一个 一些 一下 什么 怎么 为什么 哪 谁 吗 呢 吧 啊 呀 哦 嘛 啦
着 过 把 被 给 让 对 从 到 向 为 以 于 之 而 但 但是 可是 因为 所以 如果 虽然 而且 或者 还是 就是 不是 只是 已经 可以
去 要 好 看 说 能 会 想 做 来 得 个 用 上 下 中 后 里 多 等 跟 带 地 只 比 现在 时候 知道 不能 不要 不会 为了 需要 超话
可能 应该 真的 觉得 其实 然后 还有 哈哈 哈哈哈 转发 微博 网页 链接 全文
"""
# The commonest function words of Spanish, Portuguese, French, Italian, German, Dutch, Indonesian, Tagalog and Arabic,
# short of those that are English words or often names ("die", "war", "son", "van").
_OTHERS = """
al como de del el en es esta este la las le lo los más mi muy para pero por que qué se su sus un una uno
ao da das dos em foi mais na não nas nos os ou são um uma
au aux avec ce cette dans des du est et il je les ne pas qui sur une vous
che degli dei della delle di gli nel nella sono sul
auch auf dem der ein eine für ich ist mit nicht sich sie und von zu een het niet op voor
dari dengan ini itu ke untuk yang ang mga ng sa في من على إلى عن أن هذا التي الذي مع
"""

OTHER_STOP_WORDS = frozenset(_OTHERS.split())  # in capitals they may be names: LA, UN
STOP_WORDS = frozenset(f"{_ENGLISH} {_PLATFORM} {_CHINESE}".split())
