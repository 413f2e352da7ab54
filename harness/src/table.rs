//! What `kubectl get` printed, cut into cells.

#[derive(Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Cells may be empty or hold spaces, so they are cut where the headings start.
    pub fn parse(text: &str) -> Self {
        let mut lines = text.lines().map(|line| line.chars().collect::<Vec<char>>());
        let Some(header) = lines.next() else { return Self::default() };
        let starts: Vec<usize> = (0..header.len())
            .filter(|&at| at == 0 || (at > 1 && header[at] != ' ' && header[at - 2..at] == [' ', ' ']))
            .collect();
        let cut = |line: Vec<char>| {
            let ends = starts.iter().skip(1).chain([&usize::MAX]);
            let cell = |(start, end): (&usize, &usize)| {
                line.iter().take(*end).skip(*start).collect::<String>().trim().to_owned()
            };
            starts.iter().zip(ends).map(cell).collect()
        };
        Self { header: cut(header), rows: lines.map(cut).collect() }
    }

    pub fn headings(&self) -> String {
        self.header.join(" ")
    }

    /// The cells under `headings`, which are separated by spaces, as are the cells of each row in the result.
    pub fn select(&self, headings: &str) -> Vec<String> {
        let cell = |row: &[String], heading: &str| match self.header.iter().position(|name| name == heading) {
            Some(at) => row[at].clone(),
            None => format!("(no {heading})"),
        };
        let cells = |row: &Vec<String>| headings.split(' ').map(|heading| cell(row, heading)).collect::<Vec<_>>();
        self.rows.iter().map(|row| cells(row).join(" ").trim_end().to_owned()).collect()
    }
}
