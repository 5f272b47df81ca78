// arena: each batch chains 16-byte records by index in a new vector, walks them and frees the vector.
const RECORDS: u64 = 180_000;
const BATCHES: u64 = 200;

struct Record { amount: u64, earlier: Option<u32> }

fn journal(arena: &mut Vec<Record>, batch: u64) -> Option<u32> {
    let mut latest = None;
    for n in 0..RECORDS {
        let index = arena.len() as u32;
        arena.push(Record { amount: (n + 7 * batch) % 977, earlier: latest });
        latest = Some(index);
    }
    latest
}

fn balance(arena: &[Record], latest: Option<u32>) -> u64 {
    let mut amount = 0;
    let mut cursor = latest;
    while let Some(index) = cursor {
        let record = &arena[index as usize];
        amount += record.amount;
        cursor = record.earlier;
    }
    amount
}

fn main() {
    let mut checksum: u64 = 0;
    for batch in 0..BATCHES {
        let mut arena = Vec::with_capacity(65_536 / std::mem::size_of::<Record>());
        let latest = journal(&mut arena, batch);
        checksum += balance(&arena, latest);
    }
    println!("{checksum}");
}
