//! What holds for an app in every session.

pub mod block_list;

use glovebox_backend::Identity;

use crate::lookup::executable_name;
use crate::store::{Approvals, Decision};

/// What the lasting decisions and the block list say of an app.
pub enum Verdict {
    Allowed,
    Denied,
    Blocked(&'static str),
    Undecided,
}

impl Verdict {
    /// Only its id can allow an app. Its executable's name, which anyone can choose, may deny it.
    pub fn of(app: &Identity, approvals: &Approvals) -> Verdict {
        let of_program = app.program_id.as_deref().and_then(|id| approvals.get(id));
        match [approvals.get(&app.id), of_program] {
            decisions if decisions.contains(&Some(Decision::Deny)) => Verdict::Denied,
            decisions if decisions.contains(&Some(Decision::Allow)) => Verdict::Allowed,
            _ if approvals.get(executable_name(app)) == Some(Decision::Deny) => Verdict::Denied,
            _ if denied_runtime(app, approvals) => Verdict::Denied,
            _ => block_list::kind(app).map_or(Verdict::Undecided, Verdict::Blocked),
        }
    }
}

fn denied_runtime(app: &Identity, approvals: &Approvals) -> bool {
    let ids = app.runtime.iter().flat_map(|path| [Some(path.as_os_str()), path.file_name()]);
    ids.flatten().any(|id| approvals.get(&id.to_string_lossy()) == Some(Decision::Deny))
}
