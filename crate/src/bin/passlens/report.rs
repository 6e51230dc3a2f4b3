//! Diffs in the format that was asked for.

use std::ops::Range;
use std::rc::Rc;

use passlens::diff::{DiffOptions, GraphDiff, Noise};
use passlens::render::{self, Picture};
use passlens::workbench::{self, Chapter, Look, Query, Workbench};

use crate::arguments::{DiffFormat, Report, Role, Theme, View};
use crate::json;
use crate::problem::Problem;

impl Report {
    pub fn query(&self, steps: Range<usize>) -> Query {
        let only_changes = self.format != DiffFormat::Json;
        let mut query =
            Query { steps, function: self.function.clone(), only_changes, ..Query::default() };
        query.options = self.options();
        query
    }

    pub fn options(&self) -> DiffOptions {
        let mut options = DiffOptions::default();
        options.debug_info = self.debug_info;
        options.shows_noise = self.details;
        options.dataflow = self.dataflow;
        options.ignored = self.ignore.iter().copied().map(Noise::from).collect();
        options
    }

    pub fn answer(&self, workbench: &Workbench, query: &Query) -> Result<String, Problem> {
        self.render(|| workbench.report(query), || workbench.featured(query))
    }

    pub fn html(&self, title: &str, chapters: &[Chapter]) -> String {
        let look = Look { view: self.view.into(), theme: self.theme.into(), fold: self.fold };
        workbench::review_html(title, chapters, look)
    }

    /// Text and JSON hold a whole report, and a picture one diff.
    pub fn render(
        &self,
        report: impl FnOnce() -> workbench::Result<workbench::Report>,
        featured: impl FnOnce() -> workbench::Result<Rc<GraphDiff>>,
    ) -> Result<String, Problem> {
        let pictured =
            || featured().map(|diff| if self.fold { Rc::new(diff.folded(&[]).diff) } else { diff });
        Ok(match self.format {
            DiffFormat::Text => report()?.text(),
            DiffFormat::Json => format!("{}\n", json::report(&report()?, self.layout)?),
            DiffFormat::Svg => {
                Picture::within_limits(pictured()?)?.svg(self.view.into(), self.theme.into())
            }
            DiffFormat::Dot => render::dot(&*pictured()?),
            DiffFormat::Html => self.html("Passlens", &[Chapter::of("", report()?)]),
            DiffFormat::Ir => return Err(Problem::usage("--format ir is for a step of one log")),
        })
    }
}

impl From<Role> for Noise {
    fn from(role: Role) -> Noise {
        match role {
            Role::Attributes => Noise::ATTRIBUTES,
            Role::Alignment => Noise::ALIGNMENT,
            Role::Metadata => Noise::METADATA,
        }
    }
}

impl From<View> for render::View {
    fn from(view: View) -> render::View {
        match view {
            View::Unified => render::View::Unified,
            View::Before => render::View::Before,
            View::After => render::View::After,
        }
    }
}

impl From<Theme> for render::Theme {
    fn from(theme: Theme) -> render::Theme {
        match theme {
            Theme::Auto => render::Theme::Auto,
            Theme::Light => render::Theme::Light,
            Theme::Dark => render::Theme::Dark,
        }
    }
}
