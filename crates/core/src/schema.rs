//! The parts that tools' JSON schemas are built from.

use serde_json::{Value, json};

pub fn object(required: &[&str], properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

pub fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

pub fn one_of(names: &[&str]) -> Value {
    json!({"type": "string", "enum": names})
}

pub fn question_type() -> Value {
    one_of(&["single", "multi", "confirm", "number", "text", "image", "info", "review", "secret"])
}

pub fn typed(kind: &str) -> Value {
    json!({"type": kind})
}

pub fn described(kind: &str, description: &str) -> Value {
    json!({"type": kind, "description": description})
}
