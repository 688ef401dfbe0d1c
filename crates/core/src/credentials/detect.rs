//! Finding text that looks like a credential.

use std::ops::Range;
use std::sync::LazyLock;

use leakguard::{Kind, Redactor};

/// Its detectors of personal data are left out, and so is the one that goes by entropy, which takes
/// a commit's hash for a key.
static KNOWN_FORMATS: LazyLock<Redactor> = LazyLock::new(|| {
    Redactor::only(&[
        Kind::PrivateKey,
        Kind::Jwt,
        Kind::UrlCredentials,
        Kind::AwsAccessKey,
        Kind::AzureConnectionString,
        Kind::DiscordToken,
        Kind::GitHubToken,
        Kind::GoogleApiKey,
        Kind::OpenAiKey,
        Kind::SlackToken,
        Kind::StripeKey,
        Kind::TelegramToken,
    ])
});

const PASSWORDS: [&str; 4] = ["password", "passwd", "passphrase", "密码"];
const KEYS: [&str; 6] = ["key", "token", "secret", "credential", "credentials", "bearer"];
/// A key that is called this is no credential.
const OTHER_KEYS: [&str; 9] =
    ["primary", "foreign", "sort", "partition", "cache", "config", "shortcut", "public", "design"];
/// What may follow the credential in a question that asks for it, as in "the token for GitHub".
const AFTER_CREDENTIAL: [&str; 12] =
    ["for", "of", "to", "from", "here", "below", "please", "that", "so", "do", "should", "value"];
/// A question with one of these is about a credential, and does not ask for it.
const ABOUT_CREDENTIAL: [&str; 7] = ["where", "how", "name", "variable", "path", "file", "kind"];

/// What a question leads one to expect of its answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expected {
    Anything,
    /// It mentions a key, so a long hexadecimal word is likelier that than a hash.
    MaybeKey,
    Key,
    Password,
}

impl Expected {
    pub fn by(question: &str) -> Self {
        let question = question.to_lowercase();
        let sentences = question.split(['?', '.', ':', '!', '(', ',', '\n', '？', '：']);
        sentences.map(Self::by_sentence).max().unwrap_or(Self::Anything)
    }

    fn by_sentence(sentence: &str) -> Self {
        let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let words: Vec<&str> = words.collect();
        let is_about = words.iter().any(|word| ABOUT_CREDENTIAL.contains(word));
        let at_word = |at: usize| {
            let is_asked_for =
                !is_about && words.get(at + 1).is_none_or(|it| AFTER_CREDENTIAL.contains(it));
            match Self::after_name(words[at]) {
                _ if at > 0 && OTHER_KEYS.contains(&words[at - 1]) => Self::Anything,
                expected if is_asked_for => expected,
                expected => expected.min(Self::MaybeKey),
            }
        };
        (0..words.len()).map(at_word).max().unwrap_or(Self::Anything)
    }

    /// For the value of something called this, such as `db_password`.
    fn after_name(name: &str) -> Self {
        let last = name.rsplit(['_', '-', '.']).next().unwrap_or(name);
        if PASSWORDS.iter().any(|it| name.ends_with(it)) {
            Self::Password
        } else if KEYS.contains(&last) || last == "apikey" {
            Self::Key
        } else {
            Self::Anything
        }
    }

    /// `is_alone` says that the word is all of a value, and no part of a sentence.
    fn fits(self, word: &str, is_alone: bool) -> bool {
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        let is_mixed = has_digit && word.contains(|c: char| c.is_ascii_alphabetic());
        let is_place = word.starts_with(['/', '~', '.']) || word.contains("://");
        match self {
            Self::Password if is_alone => word.len() >= 5,
            _ if is_place => false,
            Self::Password => is_mixed && word.len() >= 6,
            Self::Key if is_alone => has_digit && word.len() >= 6 || word.len() >= 20,
            Self::Key => is_mixed && word.len() >= 12,
            Self::MaybeKey => is_mixed && word.len() >= 24,
            Self::Anything => false,
        }
    }
}

/// The places of credentials in `text`, in order and apart.
pub fn find(text: &str, expected: Expected) -> Vec<Range<usize>> {
    let mut found: Vec<_> = KNOWN_FORMATS.find(text).iter().map(|it| it.start..it.end).collect();
    let is_token = |c: char| c.is_ascii_alphanumeric() || "_-+/".contains(c);
    found.extend(runs(text, is_token).filter(|it| looks_random(&text[it.clone()])));
    found.extend(expected_words(text, expected));
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

/// The words that the question, or a name before them as in `token: …`, shows to be credentials.
fn expected_words(text: &str, by_question: Expected) -> Vec<Range<usize>> {
    let is_quote = |c: char| "\"'`".contains(c);
    let (mut found, mut named, mut is_assigned) = (Vec::new(), Expected::Anything, false);
    for range in runs(text, |c| !c.is_whitespace()) {
        let word = &text[range.clone()];
        let name_of =
            |name: &str| Expected::after_name(&name.trim_matches(is_quote).to_lowercase());
        let (name, value) = word.split_once(['=', ':']).unwrap_or((word, ""));
        if word == super::MASK {
            named = Expected::Anything;
        } else if ["is", "=", ":"].contains(&word) {
            is_assigned |= word != "is";
        } else if named.fits(word, is_assigned) || by_question.fits(word, word == text.trim()) {
            found.push(range);
            named = Expected::Anything;
        } else if name_of(name).fits(value, true) && value != super::MASK {
            found.push(range.end - value.len()..range.end);
        } else {
            named = if value.is_empty() { name_of(name) } else { Expected::Anything };
            is_assigned = name != word;
        }
    }
    found
}

/// Whether upper case, lower case and digits take turns as in no name, path or hash.
fn looks_random(token: &str) -> bool {
    let class = |c: u8| [c.is_ascii_uppercase(), c.is_ascii_lowercase(), c.is_ascii_digit()];
    let pairs = token.as_bytes().windows(2).filter(|it| it.iter().all(u8::is_ascii_alphanumeric));
    // A capital that starts a word is no turn.
    let is_turn = |pair: &&[u8]| {
        class(pair[0]) != class(pair[1])
            && !(pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase())
    };
    let has_all = (0..3).all(|at| token.bytes().any(|c| class(c)[at]));
    let (count, turns) = (pairs.clone().count(), pairs.filter(is_turn).count());
    has_all && count >= 19 && turns * 10 >= count * 3
}

/// The longest stretches of characters that all meet `belongs`.
fn runs(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(&belongs)?;
        end = text[start..].find(|c| !belongs(c)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}
