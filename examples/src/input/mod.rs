//! Reading users' files: finding, decompressing and decoding them, then as tables or documents.

mod documents;
mod fault;
mod files;
mod header;
mod lines;
mod numbering;
mod open;
mod options;
mod records;
mod row;
mod table;
mod zip;

pub use documents::{Documents, Spool, Summary, documents};
pub use fault::Fault;
pub use files::files;
pub use numbering::check_numbering;
pub use open::{Peeked, head, open};
pub use options::Options;
pub use records::{Records, records};
pub use row::Row;
pub use table::{Table, table, table_from};
