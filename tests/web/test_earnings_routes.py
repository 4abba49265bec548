from tests.support.releases import add_releases, release


def test_a_sheet_is_served_as_json_and_as_files(library, tmp_path, empty_server):
    add_releases(library, tmp_path, {"q2": release(2, "For the third quarter, we expect sales of $80 to $84 million.")})
    sheet = empty_server.post("/earnings", json={"company": "LKM"}).json()
    assert (sheet["headlines"][0]["current"]["value"], sheet["guidance"][0]["high"]) == ("86400000", "84000000")
    page = empty_server.post("/earnings.html", json={"company": "LKM"})
    assert "attachment" in page.headers["content-disposition"] and "$80 million to $84 million" in page.text
    assert empty_server.post("/earnings.xlsx", json={"company": "LKM"}).content.startswith(b"PK")
    refused = empty_server.post("/earnings", json={"company": "LKM", "period": "FY2020"})
    assert refused.is_client_error and "reports FY2020" in refused.json()["detail"]
