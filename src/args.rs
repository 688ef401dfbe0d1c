//! Arguments that several commands take, and the settings that they go on top of.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use querent_compat::ResultFormat;
use querent_config::{Settings, Ui, folders};
use querent_core::Millis;

#[derive(Args)]
pub struct WaitArgs {
    /// Where to ask
    #[arg(long, value_parser = uis())]
    pub ui: Option<Ui>,
    /// End after this long without activity; 0 waits without limit
    #[arg(long, value_name = "SECS")]
    pub timeout: Option<u32>,
}

#[derive(Args)]
pub struct AskOptions {
    #[command(flatten)]
    pub wait: WaitArgs,
    /// Print the pending result at once; `querent wait ID` collects the answers
    #[arg(long)]
    pub no_wait: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args, Clone, Copy)]
pub struct OutputArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print another tool's result; with --json, its details
    #[arg(long, value_name = "NAME", value_parser = formats())]
    pub format: Option<ResultFormat>,
}

pub fn seconds(text: &str) -> Result<Millis, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..1e9).contains(seconds));
    seconds.map(|seconds| (seconds * 1000.0) as Millis).ok_or("expected seconds, 0 or more")
}

/// The settings that hold here. Their problems go to standard error.
pub fn settings() -> Settings {
    // The working folder may have been deleted, and then there is no project's file to read.
    querent_config::load_and_warn(folders::current().ok().as_deref())
}

impl WaitArgs {
    /// The settings that hold here, with these flags on top.
    pub fn settings(&self) -> Settings {
        let mut settings = settings();
        settings.ui = self.ui.or(settings.ui);
        if let Some(seconds) = self.timeout {
            settings.policy.timeout = Some(seconds).filter(|seconds| *seconds > 0);
            settings.policy.allow_call_timeout = false;
        }
        settings
    }
}

fn uis() -> impl TypedValueParser<Value = Ui> {
    const UIS: [(&str, &str, Ui); 4] = [
        ("terminal", "The panel, in this terminal", Ui::Terminal),
        ("browser", "The form, in a browser", Ui::Browser),
        ("plain", "Numbered prompts, for screen readers and dumb terminals", Ui::Plain),
        ("inbox", "Wait for `querent inbox` in another terminal", Ui::Inbox),
    ];
    PossibleValuesParser::new(UIS.map(|(name, help, _)| PossibleValue::new(name).help(help)))
        .try_map(|given| UIS.iter().find(|it| it.0 == given).map(|it| it.2).ok_or("unknown"))
}

fn formats() -> impl TypedValueParser<Value = ResultFormat> {
    PossibleValuesParser::new(ResultFormat::NAMES.map(|(name, _)| name))
        .try_map(|given| ResultFormat::named(&given).ok_or("unknown"))
}
