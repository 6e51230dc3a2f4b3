//! A folder with one file for each dump, as `-ir-dump-directory` writes it.

use crate::sorting::Order;

/// The indices of the files that are dumps, in the order in which they were written. Their names
/// start with the number of their pass.
pub fn dump_order(names: &[&str]) -> Vec<usize> {
    let key = |name: &str| {
        let (number, rest) = name.split_once('-')?;
        Some((number.parse::<u64>().ok()?, !rest.contains("-before.")))
    };
    let mut dumps: Vec<usize> =
        (0..names.len()).filter(|index| key(names[*index]).is_some()).collect();
    dumps.order_by(|index| (key(names[*index]), names[*index]));
    dumps
}

/// The line that stands before each file of a folder where they are joined into one log.
pub fn dump_heading(name: &str) -> String {
    format!("; *** IR Dump File {} ***\n", name.replace(['\n', '\r'], " "))
}
