// huffman: builds a code for `size` bytes of skewed data, encodes them, and decodes them again.
const SYMBOLS: usize = 256;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

// The first SYMBOLS nodes are the leaves, and the last is the root.
#[derive(Clone)]
struct Node {
    weight: u64,
    children: [u16; 2],
    has_parent: bool,
}

#[derive(Clone, Copy, Default)]
struct Code {
    bits: u64,
    length: u32,
}

struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl BitWriter {
    fn write(&mut self, code: Code) {
        self.pending = self.pending << code.length | code.bits;
        self.count += code.length;
        while self.count >= 8 {
            self.count -= 8;
            self.bytes.push((self.pending >> self.count) as u8);
        }
    }
}

struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl BitReader<'_> {
    fn read(&mut self) -> usize {
        let bit = self.bytes[self.position / 8] >> (7 - self.position % 8) & 1;
        self.position += 1;
        bit.into()
    }
}

fn take_lightest(nodes: &mut [Node]) -> usize {
    let lightest = (0..nodes.len()).filter(|&i| !nodes[i].has_parent).min_by_key(|&i| nodes[i].weight).unwrap();
    nodes[lightest].has_parent = true;
    lightest
}

fn build_tree(data: &[u8]) -> Vec<Node> {
    let mut nodes = vec![Node { weight: 1, children: [0, 0], has_parent: false }; SYMBOLS];
    for &byte in data {
        nodes[usize::from(byte)].weight += 1;
    }
    for _ in 1..SYMBOLS {
        let (a, b) = (take_lightest(&mut nodes), take_lightest(&mut nodes));
        nodes.push(Node { weight: nodes[a].weight + nodes[b].weight, children: [a as u16, b as u16], has_parent: false });
    }
    nodes
}

fn assign_codes(nodes: &[Node], at: usize, code: Code, codes: &mut [Code]) {
    if at < SYMBOLS {
        codes[at] = code;
        return;
    }
    for (bit, child) in (0..).zip(nodes[at].children) {
        assign_codes(nodes, child.into(), Code { bits: code.bits << 1 | bit, length: code.length + 1 }, codes);
    }
}

fn encode(data: &[u8], nodes: &[Node]) -> Vec<u8> {
    let mut codes = [Code::default(); SYMBOLS];
    assign_codes(nodes, nodes.len() - 1, Code::default(), &mut codes);
    let mut writer = BitWriter { bytes: Vec::with_capacity(data.len() + SYMBOLS), pending: 0, count: 0 };
    for &byte in data {
        writer.write(codes[usize::from(byte)]);
    }
    writer.write(Code { bits: 0, length: 7 });
    writer.bytes
}

fn decode(packed: &[u8], nodes: &[Node], count: usize) -> Vec<u8> {
    let mut data = Vec::with_capacity(count);
    let mut reader = BitReader { bytes: packed, position: 0 };
    for _ in 0..count {
        let mut at = nodes.len() - 1;
        while at >= SYMBOLS {
            at = nodes[at].children[reader.read()].into();
        }
        data.push(at as u8);
    }
    data
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut data = Vec::with_capacity(size);
    for _ in 0..size {
        let limit = 2 << random.below(8);
        data.push(random.below(limit) as u8);
    }
    let nodes = build_tree(&data);
    let packed = encode(&data, &nodes);
    assert!(decode(&packed, &nodes, size) == data);
    println!("{}", packed.len());
}
