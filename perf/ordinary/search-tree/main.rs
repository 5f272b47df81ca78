// search-tree: a treap over `size` keys lives through many rounds of look-ups, insertions and removals.
const ROUNDS: u64 = 20;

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
    priority: u64,
    left: Tree,
    right: Tree,
}

fn contains(tree: &Tree, key: u64) -> bool {
    match tree {
        Some(node) => key == node.key || contains(if key < node.key { &node.left } else { &node.right }, key),
        None => false,
    }
}

fn insert(tree: Tree, key: u64, priority: u64) -> Box<Node> {
    let Some(mut node) = tree else {
        return Box::new(Node { key, priority, left: None, right: None });
    };
    if key < node.key {
        let mut child = insert(node.left, key, priority);
        if child.priority > node.priority {
            node.left = child.right;
            child.right = Some(node);
            return child;
        }
        node.left = Some(child);
    } else {
        let mut child = insert(node.right, key, priority);
        if child.priority > node.priority {
            node.right = child.left;
            child.left = Some(node);
            return child;
        }
        node.right = Some(child);
    }
    node
}

// Every key of `low` is below every key of `high`.
fn join(low: Tree, high: Tree) -> Tree {
    let Some(mut a) = low else { return high };
    let Some(mut b) = high else { return Some(a) };
    if a.priority > b.priority {
        a.right = join(a.right, Some(b));
        Some(a)
    } else {
        b.left = join(Some(a), b.left);
        Some(b)
    }
}

fn remove(tree: Tree, key: u64) -> Tree {
    let mut node = tree?;
    if key == node.key {
        return join(node.left, node.right);
    }
    if key < node.key {
        node.left = remove(node.left, key);
    } else {
        node.right = remove(node.right, key);
    }
    Some(node)
}

fn total_depth(tree: &Tree, depth: u64) -> u64 {
    match tree {
        Some(node) => depth + total_depth(&node.left, depth + 1) + total_depth(&node.right, depth + 1),
        None => 0,
    }
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 1 };
    let mut tree = None;
    for _ in 0..ROUNDS * size {
        let key = random.below(size);
        tree = if contains(&tree, key) { remove(tree, key) } else { Some(insert(tree, key, random.below(1 << 30))) };
    }
    println!("{}", total_depth(&tree, 1));
}
