//! One copy of the standard sort for every type. Each other copy adds 2 kB to the download.

use std::cmp::Ordering;

/// Stable sorts that work out each key once.
pub(crate) trait Order<T> {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord;
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            permute(self, sorted_places(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
        }
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        permute(self, sorted_places(self.len(), &|a, b| self[a].cmp(&self[b])));
    }
}

/// Where the first, the second and each later item stands now. Empty if all are in order.
#[inline(never)]
#[expect(clippy::disallowed_methods)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|a, b| compare(*a, *b));
    places
}

fn permute<T>(items: &mut [T], mut places: Vec<usize>) {
    for start in 0..places.len() {
        let mut at = start;
        while places[at] != start {
            items.swap(at, places[at]);
            at = std::mem::replace(&mut places[at], at);
        }
        places[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    #[expect(clippy::disallowed_methods)]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..100 {
            let mut ours: Vec<_> = (0..count).map(|index| (random.u8(..9), index)).collect();
            let (mut whole, mut standard) = (ours.clone(), ours.clone());
            ours.order_by(|item| item.0);
            whole.order();
            standard.sort_by_key(|item| item.0);
            assert_eq!([&ours, &whole], [&standard; 2]);
        }
    }
}
