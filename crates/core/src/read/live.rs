//! Reading the fields that start, add to and end a live interview.

use super::fields::{Field, Fields};
use super::names;
use crate::{Request, Withdrawal};

const NEEDS_INTERVIEW: &str = "needs \"interview\", the id of a live interview";

pub fn read(fields: &mut Fields<'_>, request: &mut Request) {
    let named = fields.take(names::INTERVIEW).and_then(Field::text);
    request.interview = named.or(request.interview.take());
    let adds = request.interview.is_some();
    request.wait = !adds;
    if let Some(field) = fields.take(names::WAIT) {
        match field.shallow().flag() {
            Some(true) if adds => field.repair("ignored; a live interview never blocks"),
            wait => request.wait = wait.unwrap_or(request.wait),
        }
    }
    let converge = fields.take(names::CONVERGE).filter(|it| it.shallow().flag() == Some(true));
    let (withdraw, mut plan) = (fields.take(names::WITHDRAW), fields.take(names::PLAN));
    if adds {
        request.converge = converge.is_some();
        let items = withdraw.and_then(Field::list).unwrap_or_default();
        request.withdraw = items.into_iter().filter_map(withdrawal).collect();
        request.plan = plan.and_then(Field::code);
        return;
    }
    let asks = fields.has(names::QUESTIONS) || fields.has(names::LONE_QUESTION);
    // It is most likely what the questions are about.
    if let Some(field) = plan.take_if(|_| asks) {
        fields.put_back("plan", field.value);
    }
    for field in [converge, withdraw, plan].into_iter().flatten() {
        match asks {
            true => field.repair(&format!("ignored; it {NEEDS_INTERVIEW}")),
            false => field.problem(NEEDS_INTERVIEW),
        }
    }
}

fn withdrawal(whole: Field<'_>) -> Option<Withdrawal> {
    const SHAPE: &str = r#"{"id": "db", "reason": "…"}"#;
    let item = whole.shallow();
    let mut fields = whole.object(SHAPE)?;
    let id = fields.take(names::ID).and_then(Field::text);
    let reason = fields.take(names::REASON).and_then(Field::text);
    fields.finish();
    if id.is_none() || reason.is_none() {
        item.problem(format!("needs both \"id\" and \"reason\", as in {SHAPE}"));
    }
    Some(Withdrawal { id: id?, reason: reason? })
}
