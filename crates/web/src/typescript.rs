//! Keeps the page's TypeScript types equal to the wire types.

use querent_core::assist::Task;
use querent_core::document;
use querent_core::limits::UPLOAD_BYTES;
use querent_core::live::PlanConfirmation;
use querent_core::review::{APPROVE, COMMENT_SIGN_GAP, COMMENT_SIGNS, REQUEST_CHANGES};
use querent_core::view::quiet::{AFTER_ANY_KEY, AFTER_TYPING};
use querent_core::{AnswerStatus, Clarification, Conviction, Draft, Edit, Kind, Stance, Weight};
use ts_rs::{Config, TS};

use crate::assist::{AssistRequest, AssistUpdate};
use crate::device_sign_in::{DeviceToken, Pairing};
use crate::history::{Found, Past};
use crate::interview_content::{AllowedTasks, AnalysisContent, Card, ChoiceContent, EarlierAnswer};
use crate::interview_content::{InterviewContent, Said};
use crate::live_progress::LiveProgress;
use crate::live_progress::LiveQuestion;
use crate::routes::BODY_BYTES;
use crate::sign_in::{Challenge, Identity, SignIn, SignedIn};
use crate::wire::*;
use querent_config::{ColourMode, Theme};
use querent_core::{Field, Status, Via};

#[test]
fn the_typescript_types_are_current() {
    let config = Config::new().with_large_int("number");
    macro_rules! declare {
            ($($name:ty),*) => { [$(format!("\nexport {}\n", <$name>::decl(&config))),*].concat() };
        }
    let types = declare!(
        Update,
        Summary,
        InterviewContent,
        Said,
        crate::script_question::ScriptQuestion,
        Card,
        ChoiceContent,
        EarlierAnswer,
        AllowedTasks,
        AnalysisContent,
        InterviewView,
        InterviewProgress,
        CorrectionProgress,
        Section,
        LiveProgress,
        LiveQuestion,
        AnswerStatus,
        querent_core::review::Comment,
        crate::review_document::ReviewDocument,
        crate::review_document::DocumentLine,
        querent_core::review::Format,
        querent_core::review::Landmark,
        querent_core::review::LandmarkKind,
        querent_core::review::DiffFile,
        querent_core::review::Round,
        querent_core::review::Change,
        querent_core::review::EarlierComment,
        crate::history::PastComment,
        PlanConfirmation,
        Found,
        Past,
        Challenge,
        Identity,
        SignIn,
        SignedIn,
        Pairing,
        DeviceToken,
        AssistRequest,
        Task,
        AssistUpdate,
        EditResult,
        Problem,
        Appearance,
        Theme,
        ColourMode,
        document::Block,
        document::LineRange,
        document::ListItem,
        document::Table,
        document::TableRow,
        document::Alignment,
        document::FencedBlock,
        document::FenceBody,
        document::Code,
        document::CodeLine,
        document::DiffLineKind,
        document::Inline,
        document::Image,
        document::ImageSource,
        document::Position,
        Edit,
        Field,
        Stance,
        Draft,
        Clarification,
        querent_core::secret::SavedSecret,
        crate::secrets::SecretDestination,
        querent_core::Unfinished,
        querent_core::PromptDraft,
        querent_core::Upload,
        querent_core::EarlierText,
        querent_core::TextField,
        querent_core::view::Unsent,
        querent_core::view::UnsentKind,
        Kind,
        Conviction,
        Weight,
        Status,
        Via
    );
    let expected = format!(
        "// Generated from the wire types by crates/web/src/typescript.rs.\n\n\
             export const QUIET_AFTER_ANY_KEY_MS = {AFTER_ANY_KEY};\n\
             export const QUIET_AFTER_TYPING_MS = {AFTER_TYPING};\n\
             export const COMMENT_SIGNS = {COMMENT_SIGNS:?};\n\
             export const COMMENT_SIGN_GAP_MS = {COMMENT_SIGN_GAP};\n\
             export const APPROVE = {APPROVE};\n\
             export const REQUEST_CHANGES = {REQUEST_CHANGES};\n\
             export const MOST_UPLOAD_BYTES = {UPLOAD_BYTES};\n\
             export const MOST_BODY_BYTES = {BODY_BYTES};\n{types}"
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/wire.generated.ts");
    if std::fs::read_to_string(path).ok().as_ref() != Some(&expected) {
        std::fs::write(path, expected).unwrap();
        panic!("{path} was out of date and has been rewritten");
    }
}
