// record-sort: sorts a table of `size` orders by each of its columns in turn, through a closure.
const CUSTOMERS: u64 = 5000;
const DAYS: u64 = 365;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

struct Order {
    id: u64,
    cents: u64,
    customer: u32,
    day: u32,
}

#[derive(Clone, Copy)]
enum Column {
    Cents,
    Customer,
    Day,
}

fn cell(order: &Order, column: Column) -> u64 {
    match column {
        Column::Cents => order.cents,
        Column::Customer => u64::from(order.customer),
        Column::Day => u64::from(order.day),
    }
}

// Ties go by id, so that every sorting algorithm gives the same order.
fn sort_table(orders: &mut [Order], column: Column, descending: bool) {
    orders.sort_unstable_by(|a, b| {
        let sign = cell(a, column).cmp(&cell(b, column));
        if sign.is_eq() {
            return a.id.cmp(&b.id);
        }
        if descending { sign.reverse() } else { sign }
    });
}

fn random_orders(size: u64) -> Vec<Order> {
    let mut random = Random { state: 1 };
    (0..size)
        .map(|id| Order {
            id,
            cents: random.below(1000000),
            customer: random.below(CUSTOMERS) as u32,
            day: random.below(DAYS) as u32,
        })
        .collect()
}

fn fingerprint(orders: &[Order]) -> u64 {
    orders.iter().fold(0, |hash, order| hash.wrapping_mul(31).wrapping_add(order.id))
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut orders = random_orders(size);
    for descending in [false, true] {
        for column in [Column::Cents, Column::Customer, Column::Day] {
            sort_table(&mut orders, column, descending);
            println!("{}", fingerprint(&orders));
        }
    }
}
