//! `allow`, `deny` and `decisions`.

use std::path::Path;

use glovebox_backend::Apps;
use glovebox_protocol::{Error, ErrorKind, Result};
use serde_json::json;

use crate::lookup;
use crate::policy::Verdict;
use crate::store::{Approvals, Decision};

/// `name` may be any name of an installed app. The decision is kept under its id.
pub fn decide(apps: &dyn Apps, home: &Path, name: &str, decision: Decision) -> Result<String> {
    let name = name.trim();
    lookup::check_name(name).map_err(|error| Error { hint: LIST_APPS.into(), ..error })?;
    let installed = apps.installed()?;
    let verb = if decision == Decision::Allow { "Allowed" } else { "Denied" };
    let several = |error| Error { kind: ErrorKind::Invalid, ..error };
    let (id, line) = match lookup::installed(apps, &installed, name).map_err(several)? {
        Some(app) => {
            if let Some(id) = &app.program_id {
                Approvals::record(home, id, decision)?;
            }
            (app.id.clone(), format!("{verb} {}.", lookup::describe(&app)))
        }
        None => {
            let nearest = lookup::nearest(name, &installed);
            (name.into(), format!("{verb} {name:?}, which is no installed app's id. {nearest}"))
        }
    };
    Approvals::record(home, &id, decision)?;
    Ok(line.trim_end().into())
}

const LIST_APPS: &str = "`glovebox apps` lists the ids.";

pub fn decisions(apps: &dyn Apps, home: &Path) -> Result<String> {
    let approvals = Approvals::load(home)?;
    let mut installed = apps.installed()?;
    installed.sort_by_key(|app| app.name.to_lowercase());
    let rows = installed.iter().map(|app| {
        let (decision, reason) = match Verdict::of(app, &approvals) {
            Verdict::Allowed => ("allow", None),
            Verdict::Denied => ("deny", None),
            Verdict::Blocked(kind) => ("blocked", Some(kind)),
            Verdict::Undecided => ("ask", None),
        };
        json!({"id": app.id, "name": app.name, "decision": decision, "reason": reason})
    });
    Ok(json!({"decisions": approvals.apps, "apps": rows.collect::<Vec<_>>()}).to_string())
}
