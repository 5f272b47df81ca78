/* The patterns: merges, partitions, heaps and searches, whose branches have like arms, and loops over bytes.
 */
#include "tests/fuzz/generator/patterns.h"

static const char merge[] = "var i: usize = 0;\n"
                            "var j = `b.length / 2|n`;\n"
                            "let middle = j.min(b.length);\n"
                            "var k: usize = `0|0|1`;\n"
                            "while (i < middle && j `<~<=` b.length && k `<~<=` a.length) {\n"
                            "if ($(b[j] $< b[i]$)) {\n"
                            "a[k] = `b[j]|b[j]|b[j]|b[j] + 1|key`;\n"
                            "j += `1|1|1|2`;\n"
                            "} else {\n"
                            "`a[k]~a[k + 1]` = `b[i]|b[i]|b[i]|b[i] - 1|b[i] * 2`;\n"
                            "i += 1;\n"
                            "}\n"
                            "k += 1;\n"
                            "}\n"
                            "return i * 1000 + j;\n";

static const char intersection[] = "var i: usize = 0;\n"
                                   "var j: usize = `0|1|n`;\n"
                                   "var found: usize = 0;\n"
                                   "while (i `<~<=` a.length && j `<~<=` b.length) {\n"
                                   "if ($(a[i] $< b[j]$)) {\n"
                                   "i += 1;\n"
                                   "} else if (`$(b[j] $< a[i]$)|b[j] != a[i]|i < j`) {\n"
                                   "j += 1;`||| found += 1;`\n"
                                   "} else {\n"
                                   "`a[found] = b[j]; found += 1; j += 1;|found += i;|break;|` i += 1;\n"
                                   "}\n"
                                   "}\n"
                                   "return found + i * 1000 + j;\n";

static const char partition[] = "var low: usize = `0~1`;\n"
                                "var high = a.length` - 1~`;\n"
                                "for (i in 0..b.length.min(a.length` - 1~ + 1`)) {\n"
                                "let x = b[i];\n"
                                "if ($(x $< `key|b[0]|a[low]`$)) {\n"
                                "a[low] = x;\n"
                                "low += `1~2`;\n"
                                "} else {\n"
                                "a[high] = `x|x|x + 1|key`;\n"
                                "high -= `1~2`;\n"
                                "}\n"
                                "}\n"
                                "return low * 1000 + high;\n";

/* Each half is just large enough, so the index of the arm that is not taken ends out of bounds. */
static const char distribution[] =
    "let size = a.length.min(b.length);\n"
    "var lows: usize = 0;\n"
    "for (x in b[..size]) { lows += $(x $< key$) as usize; }\n"
    "let halves = a[..size].splitAtMut(lows`~ / 2`);\n"
    "var i: usize = 0;\n"
    "var j: usize = 0;\n"
    "for (x in b[..size]) {\n"
    "if ($(x $< key$)) { halves.left[i] = x; i += 1; } else { halves.right[j] = x; j += 1; }\n"
    "}\n"
    "return i * 1000 + j;\n";

/* The arms may name different functions, variants and fields. A loop keeps a function from being inlined. */
static const char steps_items[] =
    "enum $FStep { Stay, Left(usize), Right(usize) }\n"
    "struct $FPair { left: usize; right: usize; }\n"
    "fn $FLeft(at: usize) -> usize { for (k in 0..2) { Console.write(\"<\"); } return at + 1; }\n"
    "fn $FRight(at: usize) -> usize { for (k in 0..2) { Console.write(\">\"); } return at + 2; }\n";

static const char steps[] =
    "var at: usize = 0;\n"
    "var last: $FStep = $FStep.Stay;\n"
    "var pair = $FPair { left: 1, right: n };\n"
    "while (at `<~<=` a.length) {\n"
    "`if ($(a[at] $< key$)) { at = $FLeft(at); } else { at = $FRight(at); }"
    "|if ($(a[at] $< key$)) { at = $FLeft(at); } else { at = $FLeft(at + 1); }"
    "|if ($(a[at] $< key$)) { last = $FStep.Left(at); at += 1; } else { last = $FStep.Right(at); at += 2; }"
    "|if ($(a[at] $< key$)) { last = $FStep.Left(at); at += 1; } else { last = $FStep.Left(n); at += 2; }"
    "|if ($(a[at] $< key$)) { pair.left += at; at += 1; } else { pair.right += 3; at += 2; }`\n"
    "match (last) { $FStep.Left(x) => { pair.left += x; } $FStep.Right(x) => { pair.right += x; } "
    "$FStep.Stay => {} }\n"
    "}\n"
    "return pair.left * 1000 + pair.right;\n";

static const char sift[] =
    "var moves: usize = 0;\n"
    "let end = `a.length|n.min(a.length)|a.length.min(b.length)``~ + 1`;\n"
    "for (start in 0..(end / 2).min(12)) {\n"
    "var at = `start|end / 2 - start - 1`;\n"
    "while (2 * at + `2~1` < end) {\n"
    "let left = 2 * at + 1;\n"
    "var child = left;\n"
    "if ($(a[left] $< a[left + 1]$)) { `child += 1;|child = 2 * at + 2;` }"
    "`| else { child = left; }| else { moves += 1; }`\n"
    "`|if (!$(a[at] $< a[child]$)) { break; }` moves += child;\n"
    "`a.swap(at, child);|a[at] = a[child];|let held = a[at]; a[at] = a[child]; a[child] = held;`\n"
    "at = child;\n"
    "}\n"
    "}\n"
    "return moves;\n";

static const char bisection[] =
    "var total: usize = 0;\n"
    "for (x in b[..b.length.min(9)]) {\n"
    "var low: usize = 0;\n"
    "var high = a.length`~ + 1`;\n"
    "while (low < high) {\n"
    "let middle = `low + (high - low) / 2|(low + high) / 2`;\n"
    "if ($(a[middle] $< x$)) { low = middle + 1; } "
    "`else|else|else if ($(x $< a[middle]$))|else if (x == a[middle]) { total += 7; break; } else` "
    "{ high = middle`~ - 1`; }\n"
    "if (high == middle || low > middle) { total += low; } else { break; }\n"
    "}\n"
    "}\n"
    "return total;\n";

static const char halving_items[] =
    "fn $FPart(a: SliceMut<$T>, x: $T, low: usize, high: usize$:) -> usize {\n"
    "if (low >= high) { return low; }\n"
    "let middle = low + (high - low) / 2;\n"
    "if ($(a[middle] $< x$)) {\n"
    "`|||a[low] = x;` return $FPart(a, `x|x|x + 1`, middle + 1, high$+)`|| + 1`;\n"
    "} else {\n"
    "`|||a[middle] = x;` return $FPart(a, `x|x|x - 1`, low, middle`~ - 1`$+)`|| + middle`;\n"
    "}\n"
    "}\n";

static const char halving[] = "let end = a.length`~ + 1`;\n"
                              "let first = $FPart(a, key, 0, end$+);\n"
                              "return first + $FPart(a, b[0], n / 2, end$+);\n";

static const char implicit_tree[] =
    "var total: usize = 0;\n"
    "for (x in b[..b.length.min(9)]) {\n"
    "var at: `usize|u8|u32|i16` = 1;\n"
    "while (truncate<usize>(at) `<~<=` a.length) {\n"
    "`at = if ($(x $< a[truncate<usize>(at)]$)) 2 * at else 2 * at + 1;"
    "|if ($(x $< a[truncate<usize>(at)]$)) { at *= 2; } else { at += at + 1; total += 1; }`\n"
    "}\n"
    "total += truncate<usize>(at);\n"
    "}\n"
    "return total;\n";

static const char tree_items[] =
    "struct $FNode {\n"
    "key: $T; count: usize; left: Box<$FNode>?; right: Box<$FNode>?;\n"
    "}\n"
    "fn $FAdd(tree: borrow mut (Box<$FNode>?), x: $T$:) {\n"
    "match (tree) {\n"
    "Some(node) => {\n"
    "node.count += 1;\n"
    "if ($(x $< node.key$)) { $FAdd(borrow mut node.left, x$+); } "
    "`else|else if ($(node.key $< x$))|else if (x == node.key) { node.count += 9; } else` "
    "{ $FAdd(borrow mut node.right, `x|x|x|x + 1`$+); }\n"
    "return;\n"
    "}\n"
    "null => {}\n"
    "}\n"
    "tree = Some(Box.create($FNode { key: x, count: 0, left: null, right: null })!);\n"
    "}\n"
    "fn $FWith(tree: Box<$FNode>?, x: $T$:) -> Box<$FNode> {\n"
    "if (tree == null) { return Box.create($FNode { key: x, count: 0, left: null, right: null })!; }\n"
    "var node = tree!;\n"
    "if ($(x $< node.key$)) { node.left = Some($FWith(move node.left, x$+)); } "
    "else { node.right = Some($FWith(move node.right, x$+)); }\n"
    "return node;\n"
    "}\n"
    "fn $FFind(tree: borrow (Box<$FNode>?), x: $T, depth: `u8|usize`$:) -> usize {\n"
    "match (tree) {\n"
    "Some(node) => {\n"
    "`if (x == node.key) { return node.count; }|` return if ($(x $< node.key$)) "
    "$FFind(borrow node.left, x, depth + 1$+) else "
    "$FFind(borrow node.right, x, depth`| + 1| + 2| * 3`$+)`||| + 1`;\n"
    "}\n"
    "null => { return depth as usize; }\n"
    "}\n"
    "}\n";

static const char tree[] =
    "var root: Box<$FNode>? = null;\n"
    "for (x in b[..b.length.min(14)]) {\n"
    "`$FAdd(borrow mut root, x$+);|root = Some($FWith(move root, x$+));`\n"
    "}\n"
    "var total = $FFind(borrow root, key, 0$+);\n"
    "for (x in a[..a.length.min(6)]) { total = total * 3 + $FFind(borrow root, x, 0$+); }\n"
    "while (root != null) {\n"
    "var node = root!;\n"
    "total += node.count + 1;\n"
    "`root = if ($(key $< node.key$)) move node.left else move node.right;"
    "|if ($(key $< node.key$)) { root = move node.left; } else { root = move node.right; total += 100; }`\n"
    "}\n"
    "return total;\n";

static const char insertion[] = "for (i in 1..a.length.min(12)) {\n"
                                "var j = i;\n"
                                "while (j > 0 && $(a[j] $< a[j - 1]$)) {\n"
                                "a.swap(j, j - `1~2`);\n"
                                "j -= 1;\n"
                                "}\n"
                                "}\n"
                                "return n;\n";

static const char comparison[] = "var i: usize = `0|0|1|n`;\n"
                                 "let limit = `a.length.min(b.length)~a.length``|||.min(n)`;\n"
                                 "`while (i < limit && a[i] == b[i]) { i += 1; }"
                                 "|while (i < limit) { if (b[i] != a[i]) { break; } i += 1; }"
                                 "|for (k in i..limit) { if (a[k] != b[k]) { return k; } }"
                                 "|while (i < a.length && i < b.length && a[i] == b[i]) { i += 1; }"
                                 "|while (a[i] == b[i]) { i += 1; if (i == limit) { break; } }"
                                 "|while (i + 1 < limit && a[i + 1] == b[i]) { i += 1; }"
                                 "|while (i < limit && a[i] != b[i]) { i += 1; }`\n"
                                 "return i;\n";

static const char longest_match[] =
    "var total: usize = 0;\n"
    "for (distance in 0..`3|9`usize) {\n"
    "let start = `distance|distance + n / 2`;\n"
    "let earlier = `start - distance|distance / 2``~ - 1`;\n"
    "var size: usize = 0;\n"
    "while (start + size `<~<=` b.length && `b|b|a`[earlier + size] == b[start + size]) { size += 1; }\n"
    "total = total * 3 + size;\n"
    "}\n"
    "return total;\n";

static const char windows[] = "var total: usize = 0;\n"
                              "let width = `4usize|n % 9|n`;\n"
                              "for (i in 0..(b.length.saturatingSub(width)`| + 1``~ + 1`).wrappingMul(1)) {\n"
                              "let window = b[i..i + width];\n"
                              "`for (x in window) { total += (x == key) as usize; }|total += window.length;"
                              "|if (i + width <= a.length) { a[i..i + width].copyFrom(window); }`\n"
                              "}\n"
                              "return total;\n";

static const char search[] = "var i: usize = `0|0|1|n`;\n"
                             "var total: usize = 0;\n"
                             "let limit = b.length`|||.min(n)``~ + 1`;\n"
                             "for (round in 0..4) {\n"
                             "`while (i < limit && b[i] != key) { i += 1; }"
                             "|while (i < limit && b[i] == key) { i += 1; }"
                             "|while (i < limit && b[i] != 0) { i += 1; }"
                             "|while (i < limit && b[i] != key && b[i] != 3) { i += 1; }"
                             "|while (i < limit && b[i] < key) { i += 1; }"
                             "|while (i < limit) { if (key == b[i]) { break; } i += 1; }"
                             "|while (i < limit && b[i] != key) { i += 1; total += 2; }"
                             "|for (k in i..limit) { if (b[k] == key) { return k; } }"
                             "|for (x in b) { if (x == key) { break; } i += 1; }`\n"
                             "total = total * 5 + i;\n"
                             "i += 1;\n"
                             "}\n"
                             "return total;\n";

static const char copy[] =
    "let start: usize = `0|1|n / 2`;\n"
    "let size = `a.length.min(b.length)~a.length`.saturatingSub(`start~0`)`||.min(n)`;\n"
    "var i: usize = 0;\n"
    "`for (k in 0..size) { a[start + k] = b[k]; }"
    "|for (k in 0..size) { a[k] = b[start + k]; }"
    "|while (i < size) { a[i] = b[i]; i += 1; }"
    "|var to = start; while (i < size) { a[to] = b[i]; to += 1; i += 1; }"
    "|for (x in b[..size]) { a[i] = x; i += 1; }"
    "|while (i < size && b[i] != key) { a[i] = b[i]; i += 1; }"
    "|for (k in start..size) { a[k] = key; }`\n"
    "return i;\n";

/* The source may lie less than a word before or after the target. */
static const char overlapping_copy[] =
    "let distance: usize = `n % 10|n % 20|1|7|8|9|n / 2`;\n"
    "var to = distance`~ / 2`;\n"
    "let size = a.length.saturatingSub(distance)`||.min(n)|.min(11)``~ + 1`;\n"
    "`for (k in 0..size) { a[to + k] = a[to - distance + k]; }"
    "|for (k in 0..size) { a[to] = a[to - distance]; to += 1; }"
    "|var from = to - distance; while (from < size) { a[to] = a[from]; to += 1; from += 1; }"
    "|for (k in 0..size) { a[k] = a[k + distance]; }"
    "|var out = Vector<$T>.create(); out.extend(b[..distance.min(b.length)])!; out.push(key)!; "
    "for (k in 0..size) { out.push(out[k])!; } for (k in 0..size) { a[k] = out[out.length - 1 - k]; }`\n"
    "return to;\n";

const Pattern *ordering_pattern(Generator *g)
{
    static const Pattern patterns[] = {
        {{4, ALWAYS}, merge, NULL, NULL},         {{2, ALWAYS}, intersection, NULL, NULL},
        {{3, ALWAYS}, partition, NULL, NULL},     {{3, ALWAYS}, sift, NULL, NULL},
        {{2, ALWAYS}, distribution, NULL, NULL},  {{3, ALWAYS}, steps, steps_items, NULL},
        {{2, ALWAYS}, bisection, NULL, NULL},     {{2, ALWAYS}, halving, halving_items, NULL},
        {{2, ALWAYS}, implicit_tree, NULL, NULL}, {{3, ALWAYS}, tree, tree_items, NULL},
        {{1, ALWAYS}, insertion, NULL, NULL},
    };
    return &DRAW(g, patterns);
}

const Pattern *byte_pattern(Generator *g)
{
    static const Pattern patterns[] = {
        {{3, ALWAYS}, comparison, NULL, NULL}, {{2, ALWAYS}, longest_match, NULL, NULL},
        {{4, ALWAYS}, search, NULL, NULL},     {{3, ALWAYS}, copy, NULL, NULL},
        {{9, ALWAYS}, windows, NULL, NULL},    {{3, ALWAYS}, overlapping_copy, NULL, NULL},
    };
    return &DRAW(g, patterns);
}
