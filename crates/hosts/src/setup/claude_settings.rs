//! Querent's hooks and its permission, in Claude Code's `settings.json`.

use anyhow::{Context, Result};
use jsonc_parser::cst::{CstArray, CstNode, CstObject};
use serde_json::{Value, json};

use super::entry::NAME;
use super::json::{edit, input, object_in, prune, update, value_of};

pub const FILE: &str = "settings.json";
const HOOKS: &str = "hooks";
const EVENTS: [&str; 2] = ["PermissionRequest", "PostToolUse"];
const PERMISSIONS: &str = "permissions";
const ALLOW: &str = "allow";
/// Every tool of the server named `querent`.
const RULE: &str = "mcp__querent";

pub fn with_hooks(text: &str, hook: &Value) -> Result<String> {
    edit(text, |root| {
        for event in EVENTS {
            match find_hook(root, event) {
                Some((_, ours)) => update(&ours, hook),
                None => {
                    let group = json!({"matcher": "AskUserQuestion|ExitPlanMode", HOOKS: [hook]});
                    list_in(&object_in(root, HOOKS)?, event)?.append(input(&group));
                }
            }
        }
        remove_hooks(root, &EVENTS)
    })
}

pub fn without_hooks(text: &str) -> Result<String> {
    edit(text, |root| remove_hooks(root, &[]))
}

pub fn has_hook(text: &str, event: &str) -> bool {
    let mut is_found = false;
    let looked = edit(text, |root| {
        is_found = find_hook(root, event).is_some();
        Ok(())
    });
    looked.is_ok() && is_found
}

pub fn with_permission(text: &str) -> Result<String> {
    edit(text, |root| {
        if find_rule(root).is_none() {
            list_in(&object_in(root, PERMISSIONS)?, ALLOW)?.append(RULE.into());
        }
        Ok(())
    })
}

pub fn without_permission(text: &str) -> Result<String> {
    edit(text, |root| {
        if let Some(rule) = find_rule(root) {
            rule.remove();
            prune(&object_in(root, PERMISSIONS)?, ALLOW);
            prune(root, PERMISSIONS);
        }
        Ok(())
    })
}

/// Removes Querent's hook from every event but those that are `kept`.
fn remove_hooks(root: &CstObject, kept: &[&str]) -> Result<()> {
    let events = root.object_value(HOOKS).map(|hooks| hooks.properties()).unwrap_or_default();
    let events: Vec<String> = events.iter().filter_map(|it| it.decoded_name()).collect();
    for event in events.iter().filter(|event| !kept.contains(&event.as_str())) {
        while let Some((group, ours)) = find_hook(root, event) {
            let is_alone = group.array_value(HOOKS).is_some_and(|it| it.elements().len() == 1);
            if is_alone { group } else { ours }.remove();
            prune(&object_in(root, HOOKS)?, event);
            prune(root, HOOKS);
        }
    }
    Ok(())
}

/// Querent's hook, and the group that it is in.
fn find_hook(root: &CstObject, event: &str) -> Option<(CstObject, CstObject)> {
    let is_ours = |hook: &CstObject| {
        let hook = value_of(hook);
        let command = hook["command"].as_str().unwrap_or_default();
        command.contains(NAME) && command.ends_with(" hook claude")
    };
    let groups = root.object_value(HOOKS)?.array_value(event)?.elements();
    groups.iter().filter_map(CstNode::as_object).find_map(|group| {
        let hooks = group.array_value(HOOKS)?.elements();
        Some((group, hooks.iter().filter_map(CstNode::as_object).find(is_ours)?))
    })
}

fn find_rule(root: &CstObject) -> Option<CstNode> {
    let rules = root.object_value(PERMISSIONS)?.array_value(ALLOW)?.elements();
    rules.into_iter().find(|rule| rule.to_string() == format!("\"{RULE}\""))
}

fn list_in(parent: &CstObject, name: &str) -> Result<CstArray> {
    parent.array_value_or_create(name).with_context(|| format!("\"{name}\" is not a list"))
}
