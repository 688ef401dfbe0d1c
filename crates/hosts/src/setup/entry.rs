//! Bringing Querent's entry up to date without undoing what the person added to it.

use serde_json::{Map, Value};

pub const NAME: &str = "querent";

/// `old` with the fields of `wanted`. A null there takes a field out.
pub fn merged(old: &Value, wanted: &Value) -> Value {
    match (old, wanted) {
        (_, Value::Object(wanted)) => {
            let mut fields = old.as_object().cloned().unwrap_or_default();
            for (name, value) in wanted {
                match merged(&old[name], value) {
                    Value::Null => fields.shift_remove(name),
                    empty if empty == Value::Object(Map::new()) && old[name] != empty => {
                        fields.shift_remove(name)
                    }
                    value => fields.insert(name.clone(), value),
                };
            }
            Value::Object(fields)
        }
        // Arguments after `mcp` are the person's own flags, and stay. Other lists merge as sets.
        (Value::Array(old), Value::Array(wanted)) => {
            let ends_command = |word: &Value| word == "mcp";
            let is_command = wanted.iter().any(ends_command);
            let added = old.iter().skip_while(|word| is_command && !ends_command(word));
            wanted.iter().chain(added.filter(|word| !wanted.contains(word))).cloned().collect()
        }
        // The numbers are time-outs, and a longer one does no harm.
        (Value::Number(long), Value::Number(least)) if long.as_f64() >= least.as_f64() => {
            old.clone()
        }
        (Value::String(long), Value::String(least)) if matches!((long.parse::<u32>(), least.parse::<u32>()), (Ok(a), Ok(b)) if a >= b) => {
            old.clone()
        }
        // The person sets a variable to "" so that it is not inherited from the host.
        (_, Value::Null) if old == "" => old.clone(),
        _ => wanted.clone(),
    }
}
