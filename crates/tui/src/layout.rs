//! How the screen is divided among the parts of the panel.

/// The width to which a question's name is shortened in its tab.
pub const TAB_CELLS: usize = 18;

/// The cells that the panel may use. It takes fewer rows when it needs fewer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

/// The rows given to each part. As the screen shrinks, the gap goes first, then the hints make
/// way for a notice, then the bar goes, and the body last.
pub struct Heights {
    pub bar: usize,
    pub body: usize,
    pub gap: usize,
    pub notice: usize,
    pub hints: usize,
}

impl Heights {
    /// Divides `height`, given how many rows the notice would like.
    pub fn share(height: usize, notice: usize) -> Self {
        const USABLE_BODY: usize = 3;
        let notice = notice.min(height / 3).max(usize::from(notice > 0 && height > 1));
        let bar = usize::from(height > USABLE_BODY + 1);
        let spare = height - bar - notice;
        let hints = usize::from(if notice > 0 { spare > USABLE_BODY } else { spare > 1 });
        let gap = usize::from(spare - hints > USABLE_BODY + 2);
        Self { bar, body: spare - hints - gap, gap, notice, hints }
    }
}
