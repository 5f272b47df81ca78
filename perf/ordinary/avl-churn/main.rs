// avl-churn: an AVL tree maps some of `size` keys to values, through many rounds of stores, removals and look-ups.
use std::cmp::Ordering;

const ROUNDS: u64 = 6;

struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % limit
    }
}

type Tree = Option<Box<Node>>;

struct Node {
    key: u64,
    value: u64,
    height: i32,
    left: Tree,
    right: Tree,
}

fn height(tree: &Tree) -> i32 {
    tree.as_ref().map_or(0, |node| node.height)
}

fn tilt(tree: &Tree) -> i32 {
    tree.as_ref().map_or(0, |node| height(&node.left) - height(&node.right))
}

fn measure(node: &mut Node) {
    node.height = 1 + height(&node.left).max(height(&node.right));
}

fn rotate_right(mut node: Box<Node>) -> Box<Node> {
    let mut top = node.left.unwrap();
    node.left = top.right;
    measure(&mut node);
    top.right = Some(node);
    measure(&mut top);
    top
}

fn rotate_left(mut node: Box<Node>) -> Box<Node> {
    let mut top = node.right.unwrap();
    node.right = top.left;
    measure(&mut node);
    top.left = Some(node);
    measure(&mut top);
    top
}

fn rebalance(mut node: Box<Node>) -> Box<Node> {
    let lean = height(&node.left) - height(&node.right);
    if lean > 1 {
        if tilt(&node.left) < 0 {
            node.left = node.left.map(rotate_left);
        }
        return rotate_right(node);
    }
    if lean < -1 {
        if tilt(&node.right) > 0 {
            node.right = node.right.map(rotate_right);
        }
        return rotate_left(node);
    }
    measure(&mut node);
    node
}

fn put(tree: Tree, key: u64, value: u64) -> Box<Node> {
    let Some(mut node) = tree else { return Box::new(Node { key, value, height: 1, left: None, right: None }) };
    match key.cmp(&node.key) {
        Ordering::Less => node.left = Some(put(node.left, key, value)),
        Ordering::Greater => node.right = Some(put(node.right, key, value)),
        Ordering::Equal => node.value = value,
    }
    rebalance(node)
}

// Removes the least entry below `node`, and hands it to `heir`.
fn take_least(mut node: Box<Node>, heir: &mut Node) -> Tree {
    let Some(left) = node.left else {
        (heir.key, heir.value) = (node.key, node.value);
        return node.right;
    };
    node.left = take_least(left, heir);
    Some(rebalance(node))
}

fn remove(tree: Tree, key: u64) -> Tree {
    let mut node = tree?;
    match key.cmp(&node.key) {
        Ordering::Less => node.left = remove(node.left, key),
        Ordering::Greater => node.right = remove(node.right, key),
        Ordering::Equal => match node.right.take() {
            Some(right) => node.right = take_least(right, &mut node),
            None => return node.left,
        },
    }
    Some(rebalance(node))
}

fn get(mut tree: &Tree, key: u64) -> Option<u64> {
    while let Some(node) = tree {
        if key == node.key {
            return Some(node.value);
        }
        tree = if key < node.key { &node.left } else { &node.right };
    }
    None
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut tree = None;
    let mut found = 0;
    for step in 0..ROUNDS * size {
        tree = Some(put(tree, random.below(size), step));
        tree = remove(tree, random.below(size));
        found += get(&tree, random.below(size)).unwrap_or(0);
    }
    println!("{found}\n{}", height(&tree));
}
