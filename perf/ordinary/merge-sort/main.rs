// merge-sort: a generic, stable merge sort orders `size` orders by price, and then by their customers' regions.
use std::cmp::Ordering;

const CUSTOMERS: u64 = 5000;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

#[derive(Clone, Copy)]
struct Order {
    id: u32,
    customer: u32,
    price: u64,
}

fn merge<T: Copy>(left: &[T], right: &[T], out: &mut [T], compare: &impl Fn(&T, &T) -> Ordering) {
    let (mut i, mut j) = (0, 0);
    while i < left.len() && j < right.len() {
        if compare(&left[i], &right[j]).is_le() {
            out[i + j] = left[i];
            i += 1;
        } else {
            out[i + j] = right[j];
            j += 1;
        }
    }
    out[i + j..left.len() + j].copy_from_slice(&left[i..]);
    out[left.len() + j..].copy_from_slice(&right[j..]);
}

fn merge_sort<T: Copy>(items: &mut [T], spare: &mut [T], compare: &impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], &mut spare[..middle], compare);
    merge_sort(&mut items[middle..], &mut spare[middle..], compare);
    merge(&items[..middle], &items[middle..], spare, compare);
    items.copy_from_slice(spare);
}

fn checksum(orders: &[Order]) -> u64 {
    orders.iter().fold(0, |sum, order| sum.wrapping_mul(31).wrapping_add(order.id.into()))
}

fn main() {
    let size: u32 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let regions: Vec<i32> = (0..CUSTOMERS).map(|_| random.below(200) as i32).collect();
    let mut orders: Vec<Order> =
        (0..size).map(|id| Order { id, customer: random.below(CUSTOMERS) as u32, price: random.below(1000000) }).collect();
    let mut spare = orders.clone();
    merge_sort(&mut orders, &mut spare, &|a, b| a.price.cmp(&b.price));
    println!("{}", checksum(&orders));
    merge_sort(&mut orders, &mut spare, &|a, b| regions[a.customer as usize].cmp(&regions[b.customer as usize]));
    println!("{}", checksum(&orders));
}
