//! Refusing a call whose secret could not be saved, before the person has fetched it.

use querent_answering::Asker;
use querent_core::{CallError, Problem, Request};
use querent_system::env_file::EnvFile;

pub fn check_destinations(request: &Request, asker: &Asker) -> Result<(), CallError> {
    let mut problems = Vec::new();
    for (at, question) in request.questions.iter().enumerate() {
        if let Some(into) = &question.into
            && let Err(why) = EnvFile::find(into, &asker.folder, asker.project.as_ref())
        {
            let advice = "Name an untracked dotenv file of the project, or leave out into.";
            let path = format!("questions[{at}].into");
            problems.push(Problem { path, message: format!("{why} {advice}") });
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
}
