//! The protocol, in both its generations. Only this module knows rmcp.

mod stdio;

use std::time::Duration;

use anyhow::{Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use querent_core::Millis;
pub use rmcp::model::RequestId as CallId;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::oneshot;

use self::stdio::Stdio;
use super::client::Client;
use super::exchange::{Call, Mailbox, Message};
use super::tools::{self, Image, Outcome, Tool};
use crate::settings;

type Context = RequestContext<RoleServer>;

struct Server {
    mailbox: Mailbox,
    max_wait: Option<Millis>,
}

/// Serves standard input and output from a thread of its own.
pub fn start(mailbox: Mailbox, max_wait: Option<Millis>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    std::thread::spawn(move || {
        let server = Server { mailbox: mailbox.clone(), max_wait };
        mailbox.post(Message::Ended(runtime.block_on(serve(server))));
    });
    Ok(())
}

async fn serve(server: Server) -> Result<()> {
    let transport = Stdio::open(server.mailbox.clone());
    match server.serve(transport).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("querent", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let (settings, _) = settings::load(client_of(&context).folder().ok().as_deref());
        serde_json::from_value(tools::definitions(settings.schema))
            .map(ListToolsResult::with_all_items)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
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
        let call = Call { id: context.id.clone(), tool, arguments, client, max_wait };
        self.mailbox.post(Message::Call(call, reply));
        let outcome = tokio::select! {
            outcome = outcome => outcome.ok(),
            () = context.ct.cancelled() => None,
            () = report_progress(&context, max_wait) => None,
        };
        let stopped = || Outcome::failure(&anyhow!("The call was stopped; repeat it."));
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
        let _ = context.peer.notify_progress(progress).await;
    }
}

/// It has no `structuredContent`, which hosts show the model in place of the text and images.
fn result_of(Outcome { text, images, is_error }: Outcome) -> CallToolResult {
    let image = |it: Image| ContentBlock::image(BASE64_STANDARD.encode(it.bytes), it.media_type);
    let content = [ContentBlock::text(text)].into_iter().chain(images.into_iter().map(image));
    if is_error {
        CallToolResult::error(content.collect())
    } else {
        CallToolResult::success(content.collect())
    }
}
