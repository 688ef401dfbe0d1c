//! All that a surface uses: the [`Answering`] trait, and the values that go through it.
//!
//! The local store implements the trait, and so does a link to another machine. So it takes and
//! returns plain values, and images as bytes.

mod api;
mod asker;
mod attach;
mod ended;
mod error;
mod record;
mod session;

pub use crate::api::{
    AddedImage, Answering, CorrectionDelivery, Listing, ModelListener, PastDecision, RecentFilter,
    Role, SAFETY_POLL, Search, Subscription,
};
pub use crate::asker::{Asker, AskerId, AskerKind};
pub use crate::attach::{ImageFiles, add_image_files};
pub use crate::ended::{
    DeliveryNotice, FORGOTTEN, delivery_notice, open_again, why_not_correctable,
};
pub use crate::error::{Error, Result};
pub use crate::record::{InterviewId, Record, Summary};
pub use crate::session::{Session, SessionRole};
