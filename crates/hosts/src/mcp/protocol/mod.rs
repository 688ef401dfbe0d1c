//! The protocol, in both its generations. Only this module knows rmcp.

mod call;
mod lines;
mod stdio;

use anyhow::Result;
use querent_core::Millis;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListToolsResult,
    PaginatedRequestParams, Prompt, PromptArgument, PromptMessage, Role, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::{mpsc, oneshot};

use self::stdio::Stdio;
use super::client::Client;
use super::mailbox::{Mailbox, Message, ToolCall};
use super::tools::{self, Tool, ToolResult};
use crate::images::Image;
use crate::setup::claude_plugin;
use crate::table::Trait;

type Context = RequestContext<RoleServer>;

struct Handler {
    mailbox: Mailbox,
    max_wait: Option<Millis>,
    /// Another server gives the host the same tools, so this one lists none.
    is_duplicate: bool,
}

const GRILL: &str = "grill";
const IDEA: &str = "idea";

/// Serves standard input and output from a thread of its own.
pub fn start(mailbox: Mailbox, max_wait: Option<Millis>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    std::thread::spawn(move || {
        let is_duplicate = claude_plugin::is_duplicate_server();
        let server = Handler { mailbox: mailbox.clone(), max_wait, is_duplicate };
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
        let capabilities = ServerCapabilities::builder().enable_prompts().enable_tools().build();
        let info = ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("querent", env!("CARGO_PKG_VERSION")));
        if self.is_duplicate { info } else { info.with_instructions(tools::INSTRUCTIONS) }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        if self.is_duplicate {
            return Ok(ListToolsResult::default());
        }
        let client = client_of(&context);
        let (settings, _) = querent_config::load(client.folder().ok().as_deref());
        serde_json::from_value(tools::definitions(settings.schema, |it| client.has(it)))
            .map(ListToolsResult::with_all_items)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        if client_of(&context).has(Trait::SplitsPromptArguments) {
            return Ok(ListPromptsResult::default());
        }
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
        let (sender, updates) = mpsc::unbounded_channel();
        let call = ToolCall { request: context.id.clone(), tool, arguments, client, max_wait };
        self.mailbox.post(Message::Call(call, sender));
        Ok(result_of(call::follow(updates, &context, &self.mailbox, max_wait).await).into())
    }
}

fn client_of(context: &Context) -> Client {
    Client {
        name: context.client_info().map(|info| info.name).unwrap_or_default(),
        thread: context.meta.get("threadId").and_then(|it| it.as_str()).map(String::from),
        takes_progress: context.meta.get_progress_token().is_some(),
        // Only a client that opened with `initialize` takes requests.
        takes_forms: context.meta.client_capabilities().is_none()
            && context.client_capabilities().is_some_and(|it| it.elicitation.is_some()),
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
