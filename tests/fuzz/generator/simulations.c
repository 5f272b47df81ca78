/* The patterns of simulations: stencils, whose indices are clamped, wrapped or tested at the borders, and
 * bodies that pull on each other. */
#include "tests/fuzz/generator/patterns.h"

static const char neighbour[] =
    "`i|(i + 1).min(size - 1$!)|(i + reach).min(size - 1)|i.saturatingSub(reach)|i.max(2) - "
    "2|i.max(20).min(size - 1)"
    "|if (i == 0) 0 else i - 1|if (i >= reach) i - reach else i|if (i + 1 < size$!) i + 1 else i"
    "|if (i != size - 1) i + 1 else 0|if (i < 25) i else i - 25|if (i == reach) 0 else i|(i + 1) % size"
    "|(i + reach) % (size$!)|(i + size - 1) % size|(size + i - reach) % size|(i + reach + size) % size"
    "|(2 * i) % size|i % 19|(size - i) % size|(i + 2 * size - 3) % size`";

static const char line_stencil[] =
    "let size = `a.length.min(b.length)~a.length`;\n"
    "let reach: usize = `1|3|n % 7|n / 2`;\n"
    "var total: usize = 0;\n"
    "for (i in `0|0|1|reach`..size) {\n"
    "var sum = truncate<u32>(b[$@]) % 1000;\n"
    "`|sum += truncate<u32>(b[$@]) % 7;|sum ^= truncate<u32>(a[$@]);|if (i > 0) { sum ^= truncate<u32>(b[i - "
    "1]); }"
    "|if (i + reach < size$!) { sum ^= truncate<u32>(b[i + reach]); }|if (i >= reach && i != n) { sum += 5; }"
    "|if (i < n) { sum += 1; } else { sum *= 3; }|if (i == n) { continue; }|if (i > n) { sum -= 1; }`\n"
    "`a[i] = truncate<$T>(sum);|a[i] = truncate<$T>(sum);|a[i] += truncate<$T>(sum % 2);|total += sum as "
    "usize;"
    "|a[$@] = truncate<$T>(sum);|if (i > 2) { a[i - 3] = truncate<$T>(sum); }`\n"
    "}\n"
    "return total;\n";

static const char grid_items[] =
    "fn $FClamp(at: i32, most: i32) -> i32 {\n"
    "`if (at < 0) { return 0; } return if (at > most) most else at;|return at.max(0).min(most);"
    "|return (at + most + 1) % (most + 1);|return if (at < 0) -at else if (at <= most) at else 2 * most - "
    "at;`\n"
    "}\n"
    "fn $FWindow(b: Slice<$T>, width: i32, height: i32, x: i32, y: i32) -> u32 {\n"
    "var sum: u32 = 0;\n"
    "for (dy in `-1..2|0..2`i32) {\n"
    "for (dx in `-1..2|-1..2|-2..3|0..2`i32) {\n"
    "`||if (dx == 0 && dy == 0) { continue; }` "
    "`if (x + dx >= 0 && y + dy >= 0 && x + dx < width$! && y + dy < height) "
    "{ sum += truncate<u32>(b[truncate<usize>((y + dy) * width + x + dx)]) % 256; }"
    "|sum += truncate<u8>(b[truncate<usize>($FClamp(y + dy, height - 1) * width + $FClamp(x + dx, width - "
    "1$!))]) as u32;`\n"
    "}\n"
    "}\n"
    "return sum;\n"
    "}\n";

static const char windowed_grid[] =
    "let width = truncate<i32>(`21|19 + n % 9`);\n"
    "let height = truncate<i32>(a.length.min(b.length).min(70)) / width$!;\n"
    "for (y in 0..height) {\n"
    "for (x in 0..width) {\n"
    "a[truncate<usize>(y * width + x)] `=|=|+=` truncate<$T>($FWindow(b, width, height, x, y)`| / 9| % 2`);\n"
    "}\n"
    "}\n"
    "return n;\n";

static const char grid_term[] =
    "`if (x > 0) { sum ^= truncate<u32>(b[at - 1]); }|if (x + 1 < width$!) { sum ^= truncate<u32>(b[at + "
    "1]); }"
    "|if (y != 0) { sum ^= truncate<u32>(b[at - width]); }|if (y < height - 1$!) { sum ^= truncate<u32>(b[at "
    "+ width]); }"
    "|if (x == y) { sum += 9; }|if (x > y) { sum ^= truncate<u32>(a[at - y - 1]); }"
    "|sum += truncate<u8>(b[(y + height - 1) % height * width + (x + width - 1) % width]) as u32;"
    "|sum += truncate<u8>(b[(y + 1).min(height - 1) * width + (x + 2) % width]) as u32;`\n";

static const char grid[] = "let width: usize = `22|19 + n % 15`;\n"
                           "let height = a.length.min(b.length) / width$!;\n"
                           "for (y in 0..height) {\n"
                           "for (x in `0|0|1`..width) {\n"
                           "let at = y * width + x;\n"
                           "var sum: u32 = 1;\n"
                           "$@$@$@a[at] `=|=|+=` truncate<$T>(sum`| % 3`);\n"
                           "}\n"
                           "}\n"
                           "return n;\n";

static const char body_step[] =
    "`pull = 1.0 / (pull * pull + 0.5).sqrt();|pull = (bodies[j].at.x - bodies[i].at.x).abs().sqrt();"
    "|pull += bodies[j].mass.sqrt() / here.y;|pull = pull / bodies[i].mass + bodies[j - 1].mass.sqrt();"
    "|sum += pull;|sum = (sum + pull).abs().sqrt();|bodies[j].mass = pull;|bodies[j - 1].at.x += pull;"
    "|bodies[i].mass += pull;|bodies[i].at = $FPoint { x: bodies[i].at.y, y: pull };|a[j] += 1;"
    "|bodies[j].at = $FPoint { x: here.y.sqrt(), y: here.x };|bodies[j].hits += truncate<u8>(b[j]) / 4;"
    "|if (pull < here.x) { bodies[j].at.y = pull; }|if (pull > 2.0) { bodies[i].at.x = pull; }"
    "|{ let old = bodies[j]; bodies[j].mass = 2.0; pull += old.mass.sqrt(); }|bodies[j] = bodies[j - 1];"
    "|if (j != n) { sum += bodies[j].mass / pull.sqrt(); }|bodies[i].hits += 1;`\n";

static const char body_items[] =
    "struct $FPoint { x: f64; y: f64; }\n"
    "struct $FBody { at: $FPoint; hits: u8; mass: f64; }\n"
    "fn $FMove(a: SliceMut<$T>, b: Slice<$T>, bodies: SliceMut<$FBody>, n: usize) -> f64 {\n"
    "var sum = 0.0;\n"
    "for (i in 0..`1|2`usize) {\n"
    "for (j in `1|i + 1|i + 2`..bodies.length$!) {\n"
    "`|||if (j == i) { continue; }` let here = bodies[j].at;\n"
    "var pull = `here.x|here.x.sqrt()|(here.y + bodies[i].at.y).sqrt()`;\n"
    "$@$@$@`sum += pull;|bodies[j].mass += pull;`\n"
    "}\n"
    "}\n"
    "return sum;\n"
    "}\n";

static const char bodies[] =
    "var bodies = Vector<$FBody>.create();\n"
    "for (i in 0..a.length.min(b.length)`.min(24)|`) {\n"
    "let x = round<f64>(truncate<u8>(b[i]));\n"
    "bodies.push($FBody { at: $FPoint { x: x, y: round<f64>(i) + 0.5 }, hits: truncate<u8>(n + i), mass: x / "
    "7.0 + 1.0 })!;\n"
    "}\n"
    "Console.writeLine($FMove(a, b, borrow mut bodies[..], n));\n"
    "var hash: u64 = 1;\n"
    "for (body in bodies) {\n"
    "let x = body.at.x + 3.0 * body.at.y + 7.0 * body.mass;\n"
    "hash = hash.wrappingMul(31).wrappingAdd(if (x == x) x.bits() else 1) ^ (body.hits as u64);\n"
    "}\n"
    "return truncate<usize>(hash);\n";

const Pattern *simulation_pattern(Generator *g)
{
    static const Pattern patterns[] = {
        {{5, ALWAYS}, line_stencil, NULL, neighbour},
        {{2, ALWAYS}, windowed_grid, grid_items, NULL},
        {{3, ALWAYS}, grid, NULL, grid_term},
        {{5, ALWAYS}, bodies, body_items, body_step},
    };
    return &DRAW(g, patterns);
}
