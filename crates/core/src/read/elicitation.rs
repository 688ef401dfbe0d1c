//! A message with a JSON Schema, as MCP elicitation and Copilot ask. Each property is rewritten as
//! a question, which is then read like any other.

use serde_json::{Map, Value, json};

use super::extras::{self, has_prose};
use super::fields::{Field, Fields, holds};
use super::names;
use crate::limits;

type Object = Map<String, Value>;

/// What a schema says of itself, and not of what is asked.
const KEYWORDS: [&str; 5] = ["type", "required", "additionalProperties", "$schema", "$id"];

pub fn take_schema<'a>(fields: &mut Fields<'a>) -> Option<Field<'a>> {
    let has_properties = |schema: &Value| holds(schema, &["properties"]);
    fields.take(names::REQUESTED_SCHEMA).or_else(|| fields.take_if(names::SCHEMA, has_properties))
}

/// With several properties the message stays in `call`, as the context of all.
pub fn questions<'a>(schema: Field<'a>, call: &mut Fields<'a>) -> Option<Vec<Field<'a>>> {
    let mut field = schema.unwrapped()?;
    let Value::Object(mut schema) = field.value.take() else {
        field.problem("expected an object with \"properties\"");
        return None;
    };
    let definitions = ["$defs", "definitions"].iter().find_map(|key| schema.shift_remove(*key));
    let definitions = definitions.unwrap_or_default();
    let properties = match schema.get_mut("properties").map(Value::take) {
        Some(Value::Object(properties)) => properties,
        None if schema.values().all(Value::is_object) => std::mem::take(&mut schema),
        None => Object::new(),
        Some(_) => {
            field.problem("\"properties\" must be an object");
            return None;
        }
    };
    // Every property may take a copy of them.
    if definitions.to_string().len() * properties.len() > limits::REQUEST_BYTES {
        field.problem("its definitions are too large; write each property out");
        return None;
    }
    for (key, value) in schema {
        // A title is often only the name of a class.
        if !KEYWORDS.contains(&key.as_str()) && (key != "title" || has_prose(&value)) {
            call.add(key, value);
        }
    }
    let message = if properties.len() > 1 { None } else { call.take(names::LONE_QUESTION) };
    let mut message = message.map(|field| field.value);
    if properties.is_empty() {
        return Some(vec![Field {
            value: json!({"question": message, "type": "confirm"}),
            ..field
        }]);
    }
    let as_question = |(name, property): (String, Value)| {
        let path = format!("{}.properties.{}", field.path, crate::text::excerpt(&name));
        let value = match property {
            Value::Object(property) => {
                question(name, property, &definitions, message.take()).into()
            }
            other => {
                json!({"id": name, "question": message.take().unwrap_or(name.as_str().into()), "type": other})
            }
        };
        Field { path, value, findings: field.findings }
    };
    let items: Vec<Field<'a>> =
        properties.into_iter().take(limits::QUESTIONS + 1).map(as_question).collect();
    if items.iter().any(|it| it.value.to_string().contains("$ref")) {
        call.add("$defs".into(), definitions);
    }
    Some(items)
}

fn question(
    name: String,
    mut property: Object,
    definitions: &Value,
    message: Option<Value>,
) -> Object {
    without_null(&mut property);
    inline_reference(&mut property, definitions);
    let kind = property.shift_remove("type");
    let is_list = kind == Some("array".into());
    let mut items = match property.shift_remove("items") {
        Some(Value::Object(items)) => items,
        other => Object::from_iter(other.map(|list| ("enum".to_owned(), list))),
    };
    inline_reference(&mut items, definitions);
    items.shift_remove("type");
    property.extend(items);
    if let Some(options) = options(&mut property) {
        property.insert("options".into(), options);
    }
    let has_options = property.keys().any(|key| names::OPTIONS.contains(&key.as_str()));
    let kind = match kind {
        _ if has_options => if is_list { "multi" } else { "single" }.into(),
        _ if is_list => "text".into(),
        kind => kind.unwrap_or_default(),
    };

    let mut words = |key: &str| property.shift_remove(key).filter(|it| it != "" && !it.is_null());
    let (title, description) = (words("title"), words("description"));
    let asks = |text: &Value| text.as_str().is_some_and(|it| it.trim_end().ends_with(['?', '？']));
    let (text, header, context) = match (message, title, description) {
        (Some(message), title, description) => (message, title, description),
        (None, Some(title), Some(it)) if asks(&it) && !asks(&title) => (it, Some(title), None),
        (None, Some(title), description) => (title, None, description),
        (None, None, Some(description)) => (description, None, None),
        (None, None, None) => (name.as_str().into(), None, None),
    };
    let own = [("id", Some(name.into())), ("type", Some(kind)), ("question", Some(text))];
    for (key, value) in own.into_iter().chain([("header", header), ("description", context)]) {
        // What the property had under that name is kept, and shown.
        if let Some(earlier) = value.and_then(|value| property.insert(key.into(), value)) {
            property.insert(format!("its {key}"), earlier);
        }
    }
    property
}

/// Puts a definition in the place of a `$ref` to it, which is how Pydantic writes an enum.
fn inline_reference(property: &mut Object, definitions: &Value) {
    let key = if property.contains_key("allOf") { "allOf" } else { "$ref" };
    let reference = match property.get(key) {
        Some(Value::Array(all)) if all.len() == 1 => all[0]["$ref"].as_str(),
        other => other.and_then(Value::as_str),
    };
    let name = reference.and_then(|it| it.strip_prefix('#')?.rsplit('/').next());
    let definition = name.map(|name| &definitions[name]);
    let Some(Value::Object(definition)) = definition else { return };
    property.shift_remove(key);
    // Its title is the name of a class.
    for (key, value) in definition.iter().filter(|(key, it)| *key != "title" || has_prose(it)) {
        property.entry(key).or_insert_with(|| value.clone());
    }
}

/// Makes an optional property, of some type or null, one of that type.
fn without_null(property: &mut Object) {
    if let Some(Value::Array(kinds)) = property.get_mut("type") {
        kinds.retain(|kind| kind != "null");
        if let [only] = &mut kinds[..] {
            property["type"] = only.take();
        }
    }
    if let Some(Value::Array(alternatives)) = property.get_mut("anyOf") {
        alternatives.retain(|it| it["type"] != "null");
        if let [Value::Object(only)] = &mut alternatives[..]
            && !only.contains_key("const")
        {
            let only = std::mem::take(only);
            property.shift_remove("anyOf");
            property.extend(only);
        }
    }
}

fn options(property: &mut Object) -> Option<Value> {
    let mut options =
        ["oneOf", "anyOf", "enum"].iter().find_map(|key| property.shift_remove(*key))?;
    let Some(values) = options.as_array_mut().filter(|it| it.len() <= extras::MOST_VALUES) else {
        return Some(options);
    };
    for (key, field) in [("enumNames", "label"), ("enumDescriptions", "description")] {
        if let Some(Value::Array(texts)) = property.get(key)
            && texts.len() == values.len()
        {
            for (value, text) in values.iter_mut().zip(texts) {
                if !value.is_object() {
                    *value = json!({"value": value.take()});
                }
                value[field] = text.clone();
            }
            property.shift_remove(key);
        }
    }
    Some(options)
}
