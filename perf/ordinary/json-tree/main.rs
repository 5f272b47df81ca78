// json-tree: generates JSON text of `size` records, and parses it several times into a tree that owns its strings.
// Numbers are integers, and a backslash makes the next character literal.
use std::fmt::{self, Write};

const ROUNDS: u32 = 20;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

enum Json {
    Null,
    Bool(bool),
    Number(i64),
    Text(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl Parser<'_> {
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    fn accept(&mut self, symbol: u8) -> bool {
        while matches!(self.peek(), b' ' | b'\n') {
            self.at += 1;
        }
        if self.peek() != symbol {
            return false;
        }
        self.at += 1;
        true
    }

    fn accept_word(&mut self, word: &str) -> bool {
        if !self.text[self.at..].starts_with(word) {
            return false;
        }
        self.at += word.len();
        true
    }

    // These three start after the opening quote or bracket.
    fn string(&mut self) -> Option<String> {
        let mut result = String::new();
        let mut start = self.at;
        while self.peek() != b'"' {
            if self.peek() == 0 {
                return None;
            }
            if self.peek() == b'\\' {
                result.push_str(&self.text[start..self.at]);
                self.at += 1;
                start = self.at;
            }
            self.at += 1;
        }
        result.push_str(&self.text[start..self.at]);
        self.at += 1;
        Some(result)
    }

    fn array(&mut self) -> Option<Json> {
        let mut items = Vec::new();
        while !self.accept(b']') {
            if !items.is_empty() && !self.accept(b',') {
                return None;
            }
            items.push(self.value()?);
        }
        Some(Json::Array(items))
    }

    fn object(&mut self) -> Option<Json> {
        let mut members = Vec::new();
        while !self.accept(b'}') {
            if (!members.is_empty() && !self.accept(b',')) || !self.accept(b'"') {
                return None;
            }
            let name = self.string()?;
            if !self.accept(b':') {
                return None;
            }
            members.push((name, self.value()?));
        }
        Some(Json::Object(members))
    }

    fn value(&mut self) -> Option<Json> {
        if self.accept(b'"') {
            self.string().map(Json::Text)
        } else if self.accept(b'[') {
            self.array()
        } else if self.accept(b'{') {
            self.object()
        } else if self.accept_word("null") {
            Some(Json::Null)
        } else if self.accept_word("true") {
            Some(Json::Bool(true))
        } else if self.accept_word("false") {
            Some(Json::Bool(false))
        } else {
            let sign = if self.accept(b'-') { -1 } else { 1 };
            let (start, mut number) = (self.at, 0);
            while self.peek().is_ascii_digit() {
                number = number * 10 + i64::from(self.peek() - b'0');
                self.at += 1;
            }
            (self.at > start).then_some(Json::Number(sign * number))
        }
    }
}

fn weigh(json: &Json) -> i64 {
    1 + match json {
        Json::Null => 0,
        Json::Bool(truth) => i64::from(*truth),
        Json::Number(number) => *number,
        Json::Text(text) => text.len() as i64,
        Json::Array(items) => items.iter().map(weigh).sum(),
        Json::Object(members) => members.iter().map(|(name, value)| name.len() as i64 + weigh(value)).sum(),
    }
}

fn generate(records: usize) -> Result<String, fmt::Error> {
    let mut random = Random { state: 1 };
    let mut text = String::from("[");
    for id in 0..records {
        text += if id > 0 { ",\n" } else { "" };
        write!(text, r#"{{"id": {id}, "name": "customer {}", "active": {}"#, random.below(1000000), random.below(2) == 0)?;
        let note = if random.below(4) == 0 { r#""said \"call back\" twice""# } else { "null" };
        write!(text, r#", "note": {note}, "orders": ["#)?;
        for n in 0..random.below(6) {
            text += if n > 0 { ", " } else { "" };
            write!(text, r#"{{"balance": {}, "tags": ["new", "paid"]}}"#, random.below(10000) as i64 - 2000)?;
        }
        text += "]}";
    }
    Ok(text + "]")
}

fn main() {
    let text = generate(std::env::args().nth(1).unwrap().parse().unwrap()).unwrap();
    let total: i64 = (0..ROUNDS).map(|_| weigh(&Parser { text: &text, at: 0 }.value().unwrap())).sum();
    println!("{}\n{total}", text.len());
}
