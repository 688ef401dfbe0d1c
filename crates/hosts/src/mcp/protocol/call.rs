//! What the client is sent while a call waits: progress, and forms.

use std::future::pending;
use std::time::Duration;

use anyhow::{Result, anyhow};
use querent_core::Millis;
use querent_tui::prompts::dialogs::Dialog;
use rmcp::RoleServer;
use rmcp::model::{
    ClientResult, ElicitRequest, ElicitResult, ElicitationAction, ProgressNotificationParam,
};
use rmcp::service::{PeerRequestOptions, RequestContext, RequestHandle};
use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::mcp::mailbox::{CallUpdate, Mailbox, Message};
use crate::mcp::tools::ToolResult;

const FIELD: &str = "answer";

/// A form that is up, with its number.
type OpenForm = (u32, RequestHandle<RoleServer>);

pub async fn follow(
    mut updates: UnboundedReceiver<CallUpdate>,
    context: &RequestContext<RoleServer>,
    mailbox: &Mailbox,
    max_wait: Millis,
) -> ToolResult {
    let pause = Duration::from_millis((max_wait / 4).clamp(100, 5000) as u64);
    let (mut message, mut count, mut form) = (None, 0_u32, None);
    let reply = |number, value| mailbox.post(Message::FormReply(context.id.clone(), number, value));
    let result = loop {
        tokio::select! {
            biased;
            update = updates.recv() => match update {
                Some(CallUpdate::Progress(line)) => message = Some(line),
                Some(CallUpdate::Form(number, dialog)) => {
                    close(form.take()).await;
                    match open(dialog, context).await {
                        Ok(request) => form = Some((number, request)),
                        Err(_) => reply(number, None),
                    }
                }
                Some(CallUpdate::Done(result)) => break Some(result),
                None => break None,
            },
            () = context.ct.cancelled() => break None,
            (number, value) = value_of(&mut form) => {
                form = None;
                reply(number, value);
            }
            () = tokio::time::sleep(pause) => {}
        }
        if let Some(token) = context.meta.get_progress_token() {
            count += 1;
            let mut progress = ProgressNotificationParam::new(token, count.into());
            progress.message = message.clone();
            if context.peer.notify_progress(progress).await.is_err() {
                tracing::debug!("the client took no notification");
            }
        }
    };
    close(form).await;
    result.unwrap_or_else(|| ToolResult::failure(&anyhow!("The call was stopped; repeat it.")))
}

/// A list has no default, so a host that accepts a form untouched has chosen nothing.
async fn open(
    dialog: Dialog,
    context: &RequestContext<RoleServer>,
) -> Result<RequestHandle<RoleServer>> {
    let mut field = json!({"type": "string", "title": "Answer"});
    let message = match dialog {
        Dialog::Pick { title, rows } => {
            field["enum"] = rows.into();
            title
        }
        Dialog::Write { title, text, .. } => {
            if !text.is_empty() {
                field["default"] = text.into();
            }
            title
        }
    };
    let schema = json!({"type": "object", "properties": {FIELD: field}, "required": [FIELD]});
    let form = json!({"mode": "form", "message": message, "requestedSchema": schema});
    let request = ElicitRequest::new(serde_json::from_value(form)?).into();
    Ok(context.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?)
}

/// Never ends while there is no form.
async fn value_of(form: &mut Option<OpenForm>) -> (u32, Option<String>) {
    let Some((number, request)) = form else { return pending().await };
    let value = match (&mut request.rx).await {
        Ok(Ok(ClientResult::ElicitResult(ElicitResult {
            action: ElicitationAction::Accept,
            content: Some(content),
            ..
        }))) => content[FIELD].as_str().map(String::from),
        _ => None,
    };
    (*number, value)
}

async fn close(form: Option<OpenForm>) {
    if let Some((_, request)) = form
        && request.cancel(None).await.is_err()
    {
        tracing::debug!("the client took no notification");
    }
}
