//! JSON, allowing harmless mistakes such as a trailing comma. A cut-off document is never completed.
//!
//! Values are built here from a library's tokens, because its parsers neither stop at a limit nor
//! keep a number's spelling.

use jsonc_parser::tokens::Token;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::findings::Findings;
use super::json_tokens::Tokens;
use super::syntax::{self, Place, Result, SyntaxError, ValueCount};

pub fn parse(text: &str, path: &str, findings: &Findings) -> Option<Value> {
    let attempt = |has_bare_paths| {
        let tokens = Tokens::new(syntax::without_fence(text), has_bare_paths);
        let mut parser = Parser { tokens, count: findings.values.get() };
        (parser.document(), parser)
    };
    let (mut parsed, mut parser) = attempt(false);
    if parser.tokens.has_bare_backslash {
        drop(parsed);
        (parsed, parser) = attempt(true);
    }
    let value = parsed.map_err(|why| findings.problem(path, why.to_string())).ok()?;
    findings.values.set(parser.count);
    if parser.tokens.has_bare_backslash {
        findings.repair(path, "had backslashes that were not escaped, which were kept as written");
    } else if !is_strict(text) {
        findings.repair(path, "was not strict JSON, but had one meaning");
    }
    Some(value)
}

/// The value of text that is strict JSON, within the limits.
pub fn strict(text: &str) -> Option<Value> {
    let mut parser = Parser { tokens: Tokens::new(text, false), count: ValueCount::default() };
    if is_strict(text) { parser.document().ok() } else { None }
}

pub fn is_strict(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    count: ValueCount,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Result<Value> {
        let first = self.tokens.required()?;
        let value = self.value(first, Place::default())?;
        match self.tokens.optional() {
            Ok(None) => Ok(value),
            _ => Err(self.tokens.unexpected("more follows the end of the document")),
        }
    }

    fn value(&mut self, first: Token<'a>, place: Place) -> Result<Value> {
        self.count.add()?;
        Ok(match first {
            Token::OpenBracket => self.list(place.inside()?)?,
            Token::OpenBrace => self.object(place.inside()?)?,
            Token::String(text) => text.into(),
            Token::Number(written) => place.number(written),
            Token::Boolean(flag) => flag.into(),
            Token::Word("True") => true.into(),
            Token::Word("False") => false.into(),
            Token::Null | Token::Word("None" | "undefined") => Value::Null,
            Token::Word(_) if self.tokens.is_left_open() => return Err(SyntaxError::CutOff),
            Token::Word(_) => return Err(self.tokens.unexpected("text needs quotation marks")),
            _ => return Err(self.tokens.unexpected("a value is missing")),
        })
    }

    fn list(&mut self, place: Place) -> Result<Value> {
        let mut items = Vec::new();
        while let Some(first) = self.next_member(&Token::CloseBracket, items.is_empty())? {
            items.push(self.value(first, place)?);
        }
        Ok(syntax::list(items))
    }

    fn object(&mut self, place: Place) -> Result<Value> {
        let mut members = Vec::new();
        while let Some(key) = self.next_member(&Token::CloseBrace, members.is_empty())? {
            let key = match key {
                Token::String(key) => key.into_owned(),
                Token::Word(key) | Token::Number(key) => key.to_owned(),
                Token::Boolean(_) | Token::Null => key.as_str().to_owned(),
                _ => return Err(self.tokens.unexpected("a field's name is missing")),
            };
            if self.tokens.required()? != Token::Colon {
                return Err(self.tokens.unexpected("a colon is missing after the field's name"));
            }
            let first = self.tokens.required()?;
            let value = self.value(first, place.under(&key))?;
            members.push((key, value));
        }
        Ok(syntax::object(members)?.into())
    }

    /// The first token of the next member, or `None` at `end`. A missing comma stays an error,
    /// because an unescaped quotation mark looks like one.
    fn next_member(&mut self, end: &Token<'a>, is_first: bool) -> Result<Option<Token<'a>>> {
        let token = match self.tokens.required()? {
            token if is_first || token == *end => token,
            Token::Comma => self.tokens.required()?,
            Token::CloseBrace | Token::CloseBracket => {
                return Err(self.tokens.unexpected("this bracket does not match the open one"));
            }
            _ => {
                let why = "a comma is missing, or a quotation mark inside the text is not escaped";
                return Err(self.tokens.unexpected(why));
            }
        };
        Ok(Some(token).filter(|token| token != end))
    }
}
