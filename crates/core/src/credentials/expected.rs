//! Whether a question, or a name such as `db_password`, announces a credential.

#[rustfmt::skip]
const PASSWORDS: &[&str] = &[
    "password", "passwd", "passphrase", "passcode", "contraseña", "passwort", "kennwort", "passe",
    "senha", "wachtwoord", "hasło", "пароль", "密码", "密碼", "パスワード", "비밀번호",
];
/// These are also ordinary words, so they count only where they end a name or a question.
const SHORT_PASSWORDS: &[&str] = &["pass", "pwd", "pin"];
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "key", "apikey", "token", "secret", "credential", "credentials", "bearer", "clave", "clé",
    "schlüssel", "ключ", "токен", "密钥", "令牌", "キー", "トークン", "토큰",
];
/// After one of these, a key or a token is no credential.
#[rustfmt::skip]
const OTHER_KEYS: &[&str] = &[
    "primary", "foreign", "sort", "partition", "cache", "config", "shortcut", "public", "design",
    "project", "issue", "max", "idempotency", "translation",
];
/// What may follow the credential in a question that asks for it, as in "the token for GitHub".
#[rustfmt::skip]
const AFTER_CREDENTIAL: &[&str] = &[
    "for", "of", "to", "from", "here", "below", "please", "that", "so", "do", "does", "should",
    "shall", "would", "value", "and", "or", "you", "i", "with", "on", "in", "now", "again", "de",
    "del", "für", "para", "pour",
];
/// With one of these before it, the credential is only talked about, as in "the length of the password".
#[rustfmt::skip]
const BEFORE_MENTION: &[&str] = &["where", "how", "why", "when", "name", "path", "file", "kind", "of"];
/// A sentence that starts so is answered by yes or no, unless "you" follows.
const AUXILIARIES: &[&str] = &["should", "shall", "do", "does", "is", "are", "will", "must", "can"];
/// After "what" or "which", these leave the credential as the thing that is asked for.
const NO_SUBJECTS: &[&str] = &["is", "s", "are", "was", "value", "should", "shall", "do", "would"];
const ARTICLES: &[&str] = &["the", "a", "an", "your", "our", "this"];
/// "Enter" and "what is", in scripts that put no spaces between words.
const UNSPACED_REQUESTS: &[&str] = &["输入", "輸入", "是什么", "是多少", "入力", "教えて", "입력"];

/// What one is led to expect of a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expected {
    Anything,
    /// A key is mentioned, so a long hexadecimal word is likelier that than a hash.
    MaybeKey,
    Key,
    Password,
}

impl Expected {
    pub fn by_question(question: &str) -> Self {
        let question = question.to_lowercase();
        let sentences = question.split(['?', '.', ':', '!', '(', ',', '\n', '？', '：']);
        sentences.map(Self::by_sentence).max().unwrap_or(Self::Anything)
    }

    /// For the value of something called `name`, which follows the word `before`.
    pub fn by_name(before: &str, name: &str) -> Self {
        let name = format!("{before}_{name}").to_lowercase();
        let parts: Vec<&str> = name.split(['_', '-', '.']).collect();
        let [.., qualifier, last] = parts[..] else { return Self::Anything };
        let own = &parts[1 + before.matches(['_', '-', '.']).count()..];
        if OTHER_KEYS.iter().any(|it| qualifier == *it || last.starts_with(it)) {
            Self::Anything
        } else if PASSWORDS.iter().any(|it| last.ends_with(it))
            || own.len() > 1 && SHORT_PASSWORDS.contains(&last)
        {
            Self::Password
        } else if KEYS.iter().any(|it| last.ends_with(it)) {
            Self::Key
        } else if own.iter().any(|part| KEYS.contains(part)) {
            Self::MaybeKey
        } else {
            Self::Anything
        }
    }

    fn by_sentence(sentence: &str) -> Self {
        /// Each word is judged by those before it.
        const MOST_WORDS: usize = 100;
        let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let words: Vec<&str> = words.take(MOST_WORDS).collect();
        let at_word =
            |at: usize| Self::by_word(&words[..at], words[at], words.get(at + 1).copied());
        (0..words.len()).map(at_word).max().unwrap_or(Self::Anything)
    }

    fn by_word(before: &[&str], word: &str, next: Option<&str>) -> Self {
        let is_named = |names: &[&str]| {
            names
                .iter()
                .any(|it| word == *it || (!it.is_ascii() || it.len() > 5) && word.contains(it))
        };
        let follows = |words: &[&str]| before.last().is_some_and(|it| words.contains(it));
        let named = match word {
            _ if is_named(PASSWORDS) || word == "pin" && next.is_none() => Self::Password,
            _ if is_named(KEYS) && !follows(OTHER_KEYS) => Self::Key,
            _ => return Self::Anything,
        };
        let is_whole = PASSWORDS.iter().chain(KEYS).any(|it| word.ends_with(it)) || word == "pin";
        let ends_phrase = is_whole && next.is_none_or(|it| AFTER_CREDENTIAL.contains(&it))
            || UNSPACED_REQUESTS.iter().any(|it| word.contains(it));
        let (asks_for_other, is_yes_or_no) = match before {
            ["what" | "which", subject, rest @ ..] => (
                !NO_SUBJECTS.contains(subject) && rest.iter().any(|it| ARTICLES.contains(it)),
                false,
            ),
            [first, second, ..] => (false, AUXILIARIES.contains(first) && *second != "you"),
            _ => (false, false),
        };
        // As in "the key goals".
        let is_adjective = word == "key" && !ends_phrase && follows(ARTICLES);
        let is_mention =
            before.iter().any(|it| BEFORE_MENTION.contains(it)) && !before.contains(&"value");
        if asks_for_other || is_adjective {
            Self::Anything
        } else if ends_phrase && !is_yes_or_no && !is_mention {
            named
        } else {
            Self::MaybeKey
        }
    }
}
