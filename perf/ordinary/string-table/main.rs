// string-table: counts `size` words in an open-addressed table that owns its keys, anew for each document.
const DOCUMENT: u64 = 100000;
const VOCABULARY: u64 = 60000;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

struct Entry {
    word: String,
    hash: u64,
    count: u64,
}

fn hash_of(word: &str) -> u64 {
    word.bytes().fold(14695981039346656037, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(1099511628211))
}

// A slot holds the index of an entry plus one, or 0. The number of slots is a power of two.
#[derive(Default)]
struct Table {
    slots: Vec<u32>,
    entries: Vec<Entry>,
}

impl Table {
    fn grow(&mut self) {
        let count = (2 * self.slots.len()).max(16);
        self.slots.clear();
        self.slots.resize(count, 0);
        for (i, entry) in self.entries.iter().enumerate() {
            let mut at = entry.hash as usize & (count - 1);
            while self.slots[at] != 0 {
                at = (at + 1) & (count - 1);
            }
            self.slots[at] = (i + 1) as u32;
        }
    }

    fn add(&mut self, word: &str) {
        if 2 * self.entries.len() >= self.slots.len() {
            self.grow();
        }
        let hash = hash_of(word);
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] != 0 {
            let entry = &mut self.entries[self.slots[at] as usize - 1];
            if entry.hash == hash && entry.word == word {
                entry.count += 1;
                return;
            }
            at = (at + 1) & mask;
        }
        self.entries.push(Entry { word: word.to_owned(), hash, count: 1 });
        self.slots[at] = self.entries.len() as u32;
    }
}

fn spell(number: u64, word: &mut String) {
    let syllables = "kalominetusarevopidubagezofiwahy";
    word.clear();
    let mut rest = number as usize;
    loop {
        let at = 2 * (rest % 16);
        word.push_str(&syllables[at..at + 2]);
        rest /= 16;
        if rest == 0 {
            return;
        }
    }
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut word = String::new();
    let mut checksum = 0;
    for _ in 0..size / DOCUMENT {
        let mut table = Table::default();
        for _ in 0..DOCUMENT {
            let limit = random.below(VOCABULARY) + 1;
            spell(random.below(limit), &mut word);
            table.add(&word);
        }
        for entry in &table.entries {
            checksum += entry.count * entry.count * entry.word.len() as u64;
        }
    }
    println!("{checksum}");
}
