//! A folder with one file for each dump.

use crate::language::LANGUAGES;
use crate::sorting::Order;

/// The indices of the files that are dumps, in the order in which they were written. Each path is
/// within the folder, with `/` between its parts. The compiler is that which has the most files.
pub fn dump_order(paths: &[&str]) -> Vec<usize> {
    let claims = LANGUAGES.iter().map(|language| {
        let key = |(index, path): (usize, &&str)| Some((language.log.file_order(path)?, index));
        paths.iter().enumerate().filter_map(key).collect::<Vec<_>>()
    });
    let dumps = claims.max_by_key(Vec::len).unwrap_or_default();
    let mut order: Vec<usize> = (0..dumps.len()).collect();
    order.order_by(|at| (&dumps[*at].0, paths[dumps[*at].1]));
    // Some versions of Binaryen write each dump both as a binary and as text.
    let stem = |at: usize| paths[dumps[at].1].rsplit_once('.').map(|(stem, _)| stem);
    order.dedup_by_key(|at| (&dumps[*at].0, stem(*at).filter(|it| it.contains("byn-")).ok_or(*at)));
    order.into_iter().map(|at| dumps[at].1).collect()
}
