def shortlists(searcher, queries, wanted, progress):
    return [searcher.works] * len(queries)
