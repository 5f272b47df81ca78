// tree-walker: interprets a syntax tree with variables, loops and calls. The script sums gcd(i, 5040) + fib(i % 8) below `size`.
use Operator::*;

const FRAME: usize = 4;
const STACK: usize = 1024;
const GCD: usize = 0;
const FIB: usize = 1;
const MAIN: usize = 2;

#[derive(Clone, Copy)]
enum Operator {
    Add,
    Subtract,
    Remainder,
    Less,
}

enum Node {
    Number(i64),
    Variable(usize),
    Assign(usize, Box<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
    If(Box<Node>, Box<Node>, Box<Node>),
    While(Box<Node>, Box<Node>),
    Block(Vec<Box<Node>>),
    Call(usize, Vec<Box<Node>>),
}

fn apply(operator: Operator, a: i64, b: i64) -> i64 {
    match operator {
        Add => a + b,
        Subtract => a - b,
        Remainder => a % b,
        Less => (a < b).into(),
    }
}

struct Machine<'a> {
    functions: &'a [Box<Node>],
    stack: Vec<i64>,
    top: usize,
}

impl Machine<'_> {
    fn evaluate(&mut self, node: &Node, frame: usize) -> i64 {
        match node {
            Node::Number(value) => *value,
            Node::Variable(slot) => self.stack[frame + slot],
            Node::Assign(slot, source) => {
                let value = self.evaluate(source, frame);
                self.stack[frame + slot] = value;
                value
            }
            Node::Binary(operator, left, right) => apply(*operator, self.evaluate(left, frame), self.evaluate(right, frame)),
            Node::If(condition, yes, no) => {
                let branch = if self.evaluate(condition, frame) != 0 { yes } else { no };
                self.evaluate(branch, frame)
            }
            Node::While(condition, body) => {
                while self.evaluate(condition, frame) != 0 {
                    self.evaluate(body, frame);
                }
                0
            }
            Node::Block(steps) => steps.iter().fold(0, |_, step| self.evaluate(step, frame)),
            Node::Call(function, arguments) => {
                let callee = self.top;
                self.top += FRAME;
                for (i, argument) in arguments.iter().enumerate() {
                    self.stack[callee + i] = self.evaluate(argument, frame);
                }
                let result = self.evaluate(&self.functions[*function], callee);
                self.top = callee;
                result
            }
        }
    }
}

fn number(value: i64) -> Box<Node> { Box::new(Node::Number(value)) }
fn variable(slot: usize) -> Box<Node> { Box::new(Node::Variable(slot)) }
fn assign(slot: usize, source: Box<Node>) -> Box<Node> { Box::new(Node::Assign(slot, source)) }
fn binary(operator: Operator, a: Box<Node>, b: Box<Node>) -> Box<Node> { Box::new(Node::Binary(operator, a, b)) }
fn choose(condition: Box<Node>, yes: Box<Node>, no: Box<Node>) -> Box<Node> { Box::new(Node::If(condition, yes, no)) }
fn repeat(condition: Box<Node>, body: Box<Node>) -> Box<Node> { Box::new(Node::While(condition, body)) }
fn block(steps: Vec<Box<Node>>) -> Box<Node> { Box::new(Node::Block(steps)) }
fn call(function: usize, arguments: Vec<Box<Node>>) -> Box<Node> { Box::new(Node::Call(function, arguments)) }

// gcd(a, b) = { while b { rest = a % b; a = b; b = rest }; a }
fn gcd_body() -> Box<Node> {
    let rest = assign(2, binary(Remainder, variable(0), variable(1)));
    let step = block(vec![rest, assign(0, variable(1)), assign(1, variable(2))]);
    block(vec![repeat(variable(1), step), variable(0)])
}

// fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)
fn fib_body() -> Box<Node> {
    let back = |distance| call(FIB, vec![binary(Subtract, variable(0), number(distance))]);
    choose(binary(Less, variable(0), number(2)), variable(0), binary(Add, back(1), back(2)))
}

// main(size) = { i = 0; sum = 0; while i < size { sum = sum + (gcd(i, 5040) + fib(i % 8)); i = i + 1 }; sum }
fn main_body() -> Box<Node> {
    let gcd = call(GCD, vec![variable(1), number(5040)]);
    let fib = call(FIB, vec![binary(Remainder, variable(1), number(8))]);
    let add = assign(2, binary(Add, variable(2), binary(Add, gcd, fib)));
    let next = assign(1, binary(Add, variable(1), number(1)));
    let summing = repeat(binary(Less, variable(1), variable(0)), block(vec![add, next]));
    block(vec![assign(1, number(0)), assign(2, number(0)), summing, variable(2)])
}

fn main() {
    let size: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let functions = [gcd_body(), fib_body(), main_body()];
    let mut machine = Machine { functions: &functions, stack: vec![0; STACK], top: 0 };
    println!("{}", machine.evaluate(&call(MAIN, vec![number(size)]), 0));
}
