//! Questions' names for the sidebar, where there is room for only a few words of each.

use crate::line::width;

/// Takes from each name that is wider than its room the first words that another name starts with
/// too. Otherwise every row could read "How should we…".
pub fn without_shared_starts(names: &[(String, usize)]) -> Vec<String> {
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|at| &names[*at].0);
    let mut shared_words = vec![0; names.len()];
    for pair in order.windows(2) {
        let [one, other] = [pair[0], pair[1]].map(|at| names[at].0.split(' '));
        let count = one.zip(other).take_while(|(one, other)| one == other).count();
        for at in pair {
            shared_words[*at] = shared_words[*at].max(count);
        }
    }
    let shorten = |((name, cells), shared): (&(String, usize), usize)| {
        let mut ends = name.match_indices(' ').take(shared).map(|(at, _)| &name[at + 1..]);
        match ends.clone().last().filter(|_| width(name) > *cells) {
            Some(shortest) => {
                format!("…{}", ends.find(|end| width(end) < *cells).unwrap_or(shortest))
            }
            None => name.clone(),
        }
    };
    names.iter().zip(shared_words).map(shorten).collect()
}
