//! What the last frame of the list left behind for input to use.

/// The part of the list that is on screen.
#[derive(Default)]
pub(super) struct ListViewport {
    pub top: usize,
    /// How many interviews fit.
    pub items: usize,
    /// The interview on each line of the frame.
    pub ids: Vec<Option<String>>,
}

impl ListViewport {
    pub fn page(&self) -> isize {
        self.items.max(1) as isize
    }

    pub fn id_at(&self, y: usize) -> Option<&str> {
        self.ids.get(y)?.as_deref()
    }
}
