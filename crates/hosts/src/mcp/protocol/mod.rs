//! The protocol, in both its generations. Only this module knows rmcp.

mod stdio;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow};
use querent_core::Millis;
use querent_core::tool::Schema;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, Prompt, PromptArgument, PromptMessage, Role,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::oneshot;

use self::stdio::Stdio;
use super::client::Client;
use super::mailbox::{Mailbox, Message, ToolCall};
use super::tools::{self, Tool, ToolResult};
use crate::images::Image;

type Context = RequestContext<RoleServer>;

struct Handler {
    mailbox: Mailbox,
    max_wait: Option<Millis>,
    /// A design interview needs every field, and some hosts let through only what is advertised.
    is_grilling: AtomicBool,
}

const GRILL: &str = "grill";
const IDEA: &str = "idea";

/// Serves standard input and output from a thread of its own.
pub fn start(mailbox: Mailbox, max_wait: Option<Millis>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    std::thread::spawn(move || {
        let server = Handler { mailbox: mailbox.clone(), max_wait, is_grilling: false.into() };
        mailbox.post(Message::Ended(runtime.block_on(serve(server))));
    });
    Ok(())
}

async fn serve(server: Handler) -> Result<()> {
    let transport = Stdio::open(server.mailbox.clone());
    match server.serve(transport).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_prompts()
                .enable_tools()
                .enable_tool_list_changed()
                .build(),
        )
        .with_server_info(Implementation::new("querent", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let (settings, _) = querent_config::load(client_of(&context).folder().ok().as_deref());
        let is_grilling = self.is_grilling.load(Ordering::Relaxed);
        serde_json::from_value(tools::definitions(if is_grilling {
            Schema::Full
        } else {
            settings.schema
        }))
        .map(ListToolsResult::with_all_items)
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let idea = PromptArgument::new(IDEA).with_description("What to design").with_required(true);
        let about = "Be interviewed about an idea, one decision at a time, and end with a plan";
        Ok(ListPromptsResult::with_all_items(vec![Prompt::new(
            GRILL,
            Some(about),
            Some(vec![idea]),
        )]))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let refusal = |why: String| ErrorData::invalid_params(why, None);
        if request.name != GRILL {
            return Err(refusal(format!("no prompt {}", request.name)));
        }
        let idea = request.arguments.as_ref().and_then(|it| it.get(IDEA)?.as_str());
        let (reply, prompt) = oneshot::channel();
        self.mailbox.post(Message::Grill(
            client_of(&context),
            idea.unwrap_or_default().into(),
            reply,
        ));
        let prompt = prompt.await.unwrap_or_else(|stopped| Err(stopped.into()));
        let prompt = prompt.map_err(|error| refusal(format!("{error:#}")))?;
        if !self.is_grilling.swap(true, Ordering::Relaxed)
            && context.peer.notify_tool_list_changed().await.is_err()
        {
            tracing::debug!("the client took no notification");
        }
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, prompt)]).into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("no tool {}", request.name), None);
        let tool = Tool::named(&request.name).ok_or_else(unknown)?;
        let client = client_of(&context);
        let max_wait = self.max_wait.unwrap_or_else(|| client.max_wait(tool));
        let arguments = stdio::arguments_of(&request);
        let (reply, outcome) = oneshot::channel();
        let call = ToolCall { request: context.id.clone(), tool, arguments, client, max_wait };
        self.mailbox.post(Message::Call(call, reply));
        let outcome = tokio::select! {
            outcome = outcome => outcome.ok(),
            () = context.ct.cancelled() => None,
            () = report_progress(&context, max_wait) => None,
        };
        let stopped = || ToolResult::failure(&anyhow!("The call was stopped; repeat it."));
        Ok(result_of(outcome.unwrap_or_else(stopped)).into())
    }
}

fn client_of(context: &Context) -> Client {
    Client {
        name: context.client_info().map(|info| info.name).unwrap_or_default(),
        thread: context.meta.get("threadId").and_then(|it| it.as_str()).map(String::from),
        takes_progress: context.meta.get_progress_token().is_some(),
    }
}

/// Never ends.
async fn report_progress(context: &Context, max_wait: Millis) {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let pause = Duration::from_millis((max_wait / 4).clamp(100, 5000) as u64);
    for count in 1_u32.. {
        tokio::time::sleep(pause).await;
        let mut progress = ProgressNotificationParam::new(token.clone(), count.into());
        progress.message = Some("Waiting for your answer in Querent (`querent inbox`)".into());
        if context.peer.notify_progress(progress).await.is_err() {
            tracing::debug!("the client took no notification");
        }
    }
}

/// It has no `structuredContent`, which hosts show the model in place of the text and images.
fn result_of(ToolResult { text, images, is_error }: ToolResult) -> CallToolResult {
    let image = |it: Image| ContentBlock::image(it.data, it.mime_type);
    let content = [ContentBlock::text(text)].into_iter().chain(images.into_iter().map(image));
    if is_error {
        CallToolResult::error(content.collect())
    } else {
        CallToolResult::success(content.collect())
    }
}
