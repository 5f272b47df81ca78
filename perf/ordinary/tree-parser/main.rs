// tree-parser: parses `size` lines of arithmetic into trees, and evaluates each for several values of x.
use std::fmt::Write;

const MODULUS: u64 = 1000003;
const PASSES: u64 = 10;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

enum Expr {
    Number(u64),
    Variable,
    Add(Box<Expr>, Box<Expr>),
    Multiply(Box<Expr>, Box<Expr>),
}

#[derive(Debug)]
enum Problem {
    NoOperand,
    NoClosingBracket,
    NoLineEnd,
}

struct Parser<'t> {
    text: &'t [u8],
    at: usize,
}

impl Parser<'_> {
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    fn accept(&mut self, byte: u8) -> bool {
        while self.peek() == b' ' {
            self.at += 1;
        }
        if self.peek() != byte {
            return false;
        }
        self.at += 1;
        true
    }

    fn operand(&mut self) -> Result<Box<Expr>, Problem> {
        if self.accept(b'x') {
            return Ok(Box::new(Expr::Variable));
        }
        if self.accept(b'(') {
            let inner = self.sum()?;
            if !self.accept(b')') {
                return Err(Problem::NoClosingBracket);
            }
            return Ok(inner);
        }
        if !self.peek().is_ascii_digit() {
            return Err(Problem::NoOperand);
        }
        let mut value = 0;
        while self.peek().is_ascii_digit() {
            value = value * 10 + u64::from(self.peek() - b'0');
            self.at += 1;
        }
        Ok(Box::new(Expr::Number(value)))
    }

    fn product(&mut self) -> Result<Box<Expr>, Problem> {
        let mut left = self.operand()?;
        while self.accept(b'*') {
            let right = self.operand()?;
            left = Box::new(Expr::Multiply(left, right));
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Box<Expr>, Problem> {
        let mut left = self.product()?;
        while self.accept(b'+') {
            let right = self.product()?;
            left = Box::new(Expr::Add(left, right));
        }
        Ok(left)
    }

    fn line(&mut self) -> Result<Box<Expr>, Problem> {
        let tree = self.sum()?;
        if !self.accept(b'\n') {
            return Err(Problem::NoLineEnd);
        }
        Ok(tree)
    }
}

fn evaluate(expr: &Expr, x: u64) -> u64 {
    match expr {
        Expr::Number(value) => *value,
        Expr::Variable => x,
        Expr::Add(left, right) => (evaluate(left, x) + evaluate(right, x)) % MODULUS,
        Expr::Multiply(left, right) => evaluate(left, x) * evaluate(right, x) % MODULUS,
    }
}

fn write_expr(text: &mut String, random: &mut Random, depth: u32) {
    match random.below(if depth == 0 { 2 } else { 10 }) {
        0 => text.push('x'),
        1 => write!(text, "{}", random.below(10000)).unwrap(),
        kind => {
            text.push('(');
            write_expr(text, random, depth - 1);
            text.push_str(if kind < 7 { " + " } else { " * " });
            write_expr(text, random, depth - 1);
            text.push(')');
        }
    }
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut text = String::new();
    for _ in 0..size {
        write_expr(&mut text, &mut random, 8);
        text.push('\n');
    }
    let mut checksum = 0;
    for pass in 0..PASSES {
        let mut parser = Parser { text: text.as_bytes(), at: 0 };
        while parser.at < text.len() {
            let tree = parser.line().unwrap();
            for x in pass..pass + 2 {
                checksum += evaluate(&tree, x);
            }
        }
    }
    println!("{checksum}");
}
