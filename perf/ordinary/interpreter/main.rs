// interpreter: a stack machine runs a program that adds up the Collatz steps of the numbers up to `size`.
#[derive(Clone, Copy)]
enum Op {
    Push(i64),
    Load(usize),
    Store(usize),
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    Jump(usize),
    JumpIfZero(usize),
    Halt,
}

struct Machine {
    stack: [i64; 64],
    depth: usize,
    variables: [i64; 8],
}

impl Machine {
    fn push(&mut self, value: i64) {
        self.stack[self.depth] = value;
        self.depth += 1;
    }

    fn pop(&mut self) -> i64 {
        self.depth -= 1;
        self.stack[self.depth]
    }

    fn apply(&mut self, operation: impl Fn(i64, i64) -> i64) {
        let right = self.pop();
        let left = self.pop();
        self.push(operation(left, right));
    }

    fn run(&mut self, code: &[Op]) -> i64 {
        let mut next = 0;
        loop {
            let op = code[next];
            next += 1;
            match op {
                Op::Push(value) => self.push(value),
                Op::Load(slot) => self.push(self.variables[slot]),
                Op::Store(slot) => self.variables[slot] = self.pop(),
                Op::Add => self.apply(|left, right| left + right),
                Op::Subtract => self.apply(|left, right| left - right),
                Op::Multiply => self.apply(|left, right| left * right),
                Op::Divide => self.apply(|left, right| left / right),
                Op::Remainder => self.apply(|left, right| left % right),
                Op::Less => self.apply(|left, right| i64::from(left < right)),
                Op::Jump(target) => next = target,
                Op::JumpIfZero(target) => {
                    if self.pop() == 0 {
                        next = target;
                    }
                }
                Op::Halt => return self.pop(),
            }
        }
    }
}

const START: usize = 0;
const VALUE: usize = 1;
const STEPS: usize = 2;

fn main() {
    let size: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let code = [
        /*  0 */ Op::Push(size), Op::Store(START),
        /*  2 */ Op::Load(START), Op::JumpIfZero(34),
        /*  4 */ Op::Load(START), Op::Store(VALUE),
        /*  6 */ Op::Push(1), Op::Load(VALUE), Op::Less, Op::JumpIfZero(29),
        /* 10 */ Op::Load(STEPS), Op::Push(1), Op::Add, Op::Store(STEPS),
        /* 14 */ Op::Load(VALUE), Op::Load(VALUE), Op::Push(2), Op::Remainder, Op::JumpIfZero(25),
        /* 19 */ Op::Push(3), Op::Multiply, Op::Push(1), Op::Add, Op::Store(VALUE), Op::Jump(6),
        /* 25 */ Op::Push(2), Op::Divide, Op::Store(VALUE), Op::Jump(6),
        /* 29 */ Op::Load(START), Op::Push(1), Op::Subtract, Op::Store(START), Op::Jump(2),
        /* 34 */ Op::Load(STEPS), Op::Halt,
    ];
    let mut machine = Machine { stack: [0; 64], depth: 0, variables: [0; 8] };
    println!("{}", machine.run(&code));
}
