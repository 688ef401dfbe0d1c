//! Which of Markdown's marks the writer meant as marks.
//!
//! CommonMark reads `src/*.ts, lib/*.ts` as emphasis, `__init__.py` as bold and the `\.` of
//! `C:\Users\me\.ssh` as an escape, and so shows another path than was written. A mark that is shown
//! needlessly costs nothing, so wherever there is doubt it is shown.

use std::ops::Range;

use pulldown_cmark::{LinkType, Tag};

/// How far from a backslash its word and its line are read, so that the work stays linear.
const NEARBY_BYTES: usize = 200;

/// The text that opens and closes the span at `range`, if that is to be shown as it was written.
pub fn literal_ends<'a>(
    source: &'a str,
    tag: &Tag<'_>,
    range: &Range<usize>,
) -> Option<(&'a str, &'a str)> {
    let span = &source[range.clone()];
    if let Tag::Link { link_type: LinkType::Inline, dest_url, .. } = tag {
        // Such as `handlers[name](request)` and `app/[id](admin)`.
        let is_attached = source[..range.start].ends_with(|c| is_word(c) || "/\\]".contains(c));
        let end = span.rfind("](").filter(|_| is_attached && !dest_url.contains("://"))?;
        return Some(("[", &span[end..]));
    }
    let delimiter = delimiter(span, tag)?;
    (!is_emphasis(source, range, delimiter)).then_some((delimiter, delimiter))
}

/// The marks at either end of `span`, if it is emphasised, strong or struck.
pub fn delimiter<'a>(span: &'a str, tag: &Tag<'_>) -> Option<&'a str> {
    match tag {
        Tag::Strong => span.get(..2),
        Tag::Strikethrough if span.starts_with("~~") => span.get(..2),
        Tag::Emphasis | Tag::Strikethrough => span.get(..1),
        _ => None,
    }
}

/// Emphasis starts and ends with words. A glob, a name or a sum has its marks among other signs.
pub fn is_emphasis(source: &str, range: &Range<usize>, delimiter: &str) -> bool {
    let is_mark = |c| delimiter.starts_with(c);
    let before = source[..range.start].trim_end_matches(is_mark);
    let content = source[range.clone()].trim_matches(is_mark);
    let after = source[range.end..].trim_start_matches(is_mark);
    let Some(first) = content.chars().next() else { return false };

    let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word));
    let is_quoted_mark = "\"'".contains(first) && before.ends_with(first);
    let ends_in_brackets =
        after.starts_with(')') && content.matches('(').count() > content.matches(')').count();
    if !content.contains(is_text)
        || ")]},;|".contains(first)
        || before.ends_with(is_word)
        || has_extension
        || is_quoted_mark
        || ends_in_brackets
    {
        return false;
    }
    match delimiter {
        "~~" => true,
        "~" => false,
        "**" => !is_recursive_glob(before, content, after) && !after.starts_with(char::is_numeric),
        "__" if is_dunder_name(content) => false,
        _ => {
            (is_text(first) || "`[(\"'$@#~*".contains(first))
                && !before.ends_with(['/', '\\', '.', '_', '-', ':', '='])
                && !content.ends_with(['/', '\\', '_', '-'])
                && !after.starts_with(|c| is_word(c) || "/\\_".contains(c))
        }
    }
}

/// Such as `**/dist/**`, but not the bold `**/api/users**` or `**read**/**write**`.
fn is_recursive_glob(before: &str, content: &str, after: &str) -> bool {
    let starts_like_one = content.starts_with(['/', '\\', '.']);
    let ends_like_one = content.ends_with(['/', '\\']);
    let goes_on = after.starts_with(['/', '\\']);
    before.ends_with(['/', '\\']) && !content.starts_with(|c| is_text(c) || c == '`')
        || starts_like_one && (ends_like_one || goes_on || content.contains('*'))
        || ends_like_one && goes_on
}

/// Such as the inside of `__init__` or `__DEV__`, but not of `__Warning__`.
fn is_dunder_name(content: &str) -> bool {
    let is_capitalised =
        content.starts_with(char::is_uppercase) && content.chars().skip(1).all(char::is_lowercase);
    !is_capitalised && content.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// Whether the backslash at `at` is there to keep Markdown from acting on the sign after it.
pub fn is_escape(source: &str, at: usize, is_in_table: bool) -> bool {
    let before = &source[source.ceil_char_boundary(at.saturating_sub(NEARBY_BYTES))..at];
    let after = &source[at + 1..source.floor_char_boundary(at + 1 + NEARBY_BYTES)];
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = after.split('\n').next().unwrap_or_default();
    let Some(sign) = after.chars().next() else { return false };
    if sign == '|' && is_in_table {
        return true;
    }
    let word = [before.rsplit(' ').next(), after.split(' ').next()];
    let mut after_backslashes = word.into_iter().flatten().flat_map(|it| it.split('\\').skip(1));
    if after_backslashes.any(|rest| rest.starts_with(char::is_alphanumeric)) {
        return false;
    }
    let line_start = before.trim_start_matches([' ', '>']);
    let opener = match sign {
        '`' | '&' => return true,
        '#' | '-' | '+' | '=' => return line_start.is_empty(),
        '.' | ')' => return line_start.parse::<u32>().is_ok(),
        '[' if after.contains("\\]") => return true,
        '<' if after.contains("\\>") => return true,
        ']' if before.contains("\\[") => return true,
        '>' if before.contains("\\<") => return true,
        '*' | '_' | '~' | '|' | '[' | ']' | '<' | '>' => format!("\\{sign}"),
        _ => return false,
    };
    // Right after a name it separates folders, as in `logs\*`, unless it closes `\*this\*`.
    let ends_in_name = |text: &str| text.ends_with(|c| is_word(c) || ".:%~\\".contains(c));
    !ends_in_name(before)
        || before.match_indices(&opener).any(|(at, _)| !ends_in_name(&before[..at]))
}

/// Scripts from Thai on put no spaces around a word, so emphasis may touch their letters.
fn is_word(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{e00}'
}

fn is_text(c: char) -> bool {
    c.is_alphanumeric() || !c.is_ascii()
}
