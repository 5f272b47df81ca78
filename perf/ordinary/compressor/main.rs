// compressor: packs `size` bytes of text by LZ77 with hash chains, and unpacks them again.

// A token below 128 is a literal. Any other holds a match's length, and two bytes of distance follow it.
const WINDOW: usize = 32768;
const HEADS: usize = 16384;
const SHORTEST: usize = 4;
const LONGEST: usize = 131;
const TRIES: u32 = 8;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

fn write_text(text: &mut [u8]) {
    let mut random = Random { state: 1 };
    let mut at = 0;
    while at < text.len() {
        let limit = random.below(2000) + 1;
        let mut word = Random { state: random.below(limit) };
        let end = text.len().min(at + 3 + word.below(8) as usize);
        for letter in &mut text[at..end - 1] {
            *letter = b'a' + word.below(26) as u8;
        }
        text[end - 1] = b' ';
        at = end;
    }
}

fn hash_at(text: &[u8], at: usize) -> usize {
    let word = u32::from_le_bytes([text[at], text[at + 1], text[at + 2], text[at + 3]]);
    (word.wrapping_mul(2654435761) >> 18) as usize
}

fn common_length(text: &[u8], earlier: usize, at: usize) -> usize {
    let limit = LONGEST.min(text.len() - at);
    let mut length = 0;
    while length < limit && text[earlier + length] == text[at + length] {
        length += 1;
    }
    length
}

fn pack(text: &[u8], packed: &mut [u8]) -> usize {
    // Position 0 ends a chain.
    let mut heads = vec![0u32; HEADS];
    let mut previous = vec![0u32; WINDOW];
    let mut size = 0;
    let mut at = 0;
    while at < text.len() {
        let mut best = 0;
        let mut distance = 0;
        let mut candidate = if at + SHORTEST <= text.len() { heads[hash_at(text, at)] as usize } else { 0 };
        for _ in 0..TRIES {
            if candidate == 0 || at - candidate >= WINDOW {
                break;
            }
            let length = common_length(text, candidate, at);
            if length > best {
                best = length;
                distance = at - candidate;
            }
            candidate = previous[candidate % WINDOW] as usize;
        }
        if best >= SHORTEST {
            packed[size] = (128 + best - SHORTEST) as u8;
            packed[size + 1] = distance as u8;
            packed[size + 2] = (distance >> 8) as u8;
            size += 3;
        } else {
            packed[size] = text[at];
            size += 1;
            best = 1;
        }
        for i in at..at + best {
            if i + SHORTEST > text.len() {
                break;
            }
            let hash = hash_at(text, i);
            previous[i % WINDOW] = heads[hash];
            heads[hash] = i as u32;
        }
        at += best;
    }
    size
}

fn unpack(packed: &[u8], text: &mut [u8]) {
    let mut size = 0;
    let mut at = 0;
    while at < packed.len() {
        let token = packed[at];
        if token < 128 {
            text[size] = token;
            size += 1;
            at += 1;
        } else {
            let length = usize::from(token - 128) + SHORTEST;
            let distance = usize::from(packed[at + 1]) | usize::from(packed[at + 2]) << 8;
            for i in size..size + length {
                text[i] = text[i - distance];
            }
            size += length;
            at += 3;
        }
    }
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut text = vec![0; size];
    let mut packed = vec![0; size];
    let mut restored = vec![0; size];
    write_text(&mut text);
    let packed_size = pack(&text, &mut packed);
    unpack(&packed[..packed_size], &mut restored);
    assert!(restored == text);
    println!("{packed_size}");
}
