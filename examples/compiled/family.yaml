cmake: .
