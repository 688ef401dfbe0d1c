//! Rich content is Markdown: a fenced block whose first line names its kind and attributes, as in
//! `~~~ts file=src/math.ts lines=10-12 highlights=2`.

const KNOWN_ATTRIBUTES: [&str; 8] =
    ["alt", "caption", "file", "highlights", "lines", "position", "showSource", "title"];

/// What follows a fence's opening marks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fence {
    /// In lower case.
    pub language: String,
    pub attributes: Vec<(String, String)>,
}

impl Fence {
    /// Reads an info string, as a Markdown parser hands it over. `{2,4-5}` marks lines.
    pub fn parse(info: &str) -> Self {
        let split = || info.split_whitespace().map(String::from).collect();
        let mut words = shlex::split(info).unwrap_or_else(split).into_iter().peekable();
        let language = words.next_if(|word| !word.contains('=') && !word.starts_with('{'));
        let attribute = |word: String| match (word.strip_prefix('{'), word.split_once('=')) {
            (Some(marks), _) => ("highlights".into(), marks.trim_end_matches('}').into()),
            (_, Some((name, value))) => (name.into(), value.into()),
            _ => (word, "true".into()),
        };
        Self {
            language: language.unwrap_or_default().to_lowercase(),
            attributes: words.map(attribute).collect(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    pub fn shows_source(&self) -> bool {
        self.get("showSource") == Some("true")
    }

    /// The marked lines or rows up to `last`, in order, counted from 1 at the top of the block.
    pub fn highlights(&self, last: usize) -> Vec<usize> {
        let range = |part: &str| {
            let (from, to) = part.split_once('-').unwrap_or((part, part));
            Some((from.trim().parse().ok()?, to.trim().parse().ok()?))
        };
        let mut ranges: Vec<(usize, usize)> =
            self.get("highlights").unwrap_or("").split(',').filter_map(range).collect();
        ranges.sort_unstable();
        let mut marked: Vec<usize> = Vec::new();
        for (from, to) in ranges {
            let first_unmarked = marked.last().map_or(1, |line| line + 1);
            marked.extend(from.max(first_unmarked)..=to.min(last));
        }
        marked
    }

    /// The title, the file, the line range and any other words that would not show, as one heading.
    pub fn heading(&self) -> Option<String> {
        let place = match (self.get("file"), self.get("lines")) {
            (Some(file), Some(lines)) => Some(format!("{file}:{lines}")),
            (None, Some(lines)) => Some(format!("lines {lines}")),
            (file, None) => file.map(String::from),
        };
        let is_known = |name: &str| KNOWN_ATTRIBUTES.iter().any(|it| it.eq_ignore_ascii_case(name));
        let unknown = self.attributes.iter().filter(|(name, _)| !is_known(name));
        let words = Vec::from_iter(unknown.map(|(name, value)| match value.as_str() {
            "true" => name.clone(),
            value => format!("{name}={value}"),
        }));
        let words = (!words.is_empty()).then(|| words.join(" "));
        let parts = [self.get("title"), place.as_deref(), words.as_deref()];
        let parts: Vec<&str> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(" · "))
    }

    /// `source` as a block that nothing inside it can close.
    pub(crate) fn around(&self, source: &str) -> String {
        let longest_run = source.split(|c| c != '~').map(str::len).max().unwrap_or(0);
        let marks = "~".repeat(longest_run.max(2) + 1);
        let mut info = self.language.replace(|c: char| c.is_whitespace() || c == '~', "-");
        for (name, value) in &self.attributes {
            let value = crate::text::one_line(value);
            info += &format!(" {name}={}", shlex::try_quote(&value).unwrap_or_default());
        }
        let info = info.replace('\\', r"\\").replace('&', r"\&");
        format!("{marks}{info}\n{}\n{marks}", source.trim_end_matches('\n'))
    }
}
